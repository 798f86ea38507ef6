- component: [go]
  since: '1.16'
  error: 'go\.mod file not found in current directory'
  reason: Go 1.16 builds in module mode by default.
  fix: Run go mod init, or set GO111MODULE=off.
  link: https://go.dev/doc/go1.16
  sample: "go: go.mod file not found in current directory or any parent directory; see 'go help modules'"

- component: [go]
  since: '1.16'
  error: 'missing go\.sum entry'
  reason: From Go 1.16, a build no longer updates go.sum by itself.
  fix: Run go mod tidy and commit the result.
  link: https://go.dev/doc/go1.16
  sample: "main.go:6:2: missing go.sum entry for module providing package example.com/demo"

- component: [go]
  since: '1.18'
  error: 'error obtaining VCS status'
  reason: Go 1.18 records version control details in programs and fails when it cannot read them.
  fix: Make the repository readable by git, or pass -buildvcs=false.
  link: https://go.dev/doc/go1.18
  sample: "error obtaining VCS status: exit status 128"

- component: [go]
  since: '1.23'
  error: 'link: .*invalid reference to \w'
  reason: The linker of Go 1.23 rejects go:linkname references to the internals of the standard library.
  fix: Update the module, or pass -ldflags=-checklinkname=0.
  link: https://go.dev/doc/go1.23
  sample: "link: example.com/demo: invalid reference to runtime.gcenable"

- component: [go]
  since: '1.24'
  error: 'non-constant format string in call to'
  reason: From Go 1.24, vet reports a non-constant format string without arguments, if go.mod declares 1.24 or later.
  fix: Pass the string as the argument of a %s format.
  link: https://go.dev/doc/go1.24
  sample: "./log.go:14:13: non-constant format string in call to fmt.Printf"

- component: [go]
  since: '1.25'
  error: 'invalid array length -delta \* delta'
  reason: Go 1.25 changes a structure whose layout older versions of golang.org/x/tools rely on.
  fix: Update golang.org/x/tools, or the module that requires it.
  link: https://github.com/golang/go/issues/74462
  sample: "tokeninternal.go:64:9: invalid array length -delta * delta (constant -256 of type int64)"

- component: [go]
  since: '1.21'
  direction: down
  error: 'invalid go version ''[^'']+'': must match format 1\.23|unknown directive: toolchain'
  reason: Three-part versions and toolchain lines in go.mod need Go 1.21.
  fix: Use Go 1.21 or later.
  link: https://go.dev/doc/toolchain
  sample: "go: errors parsing go.mod:\ngo.mod:3: invalid go version '1.22.0': must match format 1.23"

- component: [ruby]
  since: '3.0'
  error: 'undefined method [`''](un)?(escape|encode)'' for (URI:Module|module URI)'
  reason: Ruby 3.0 removes URI.escape and its aliases.
  fix: Use URI.encode_www_form_component or URI::DEFAULT_PARSER.escape.
  link: https://www.ruby-lang.org/en/news/2020/12/25/ruby-3-0-0-released/
  sample: "fetch.rb:8:in `url': undefined method `escape' for URI:Module (NoMethodError)"

- component: [ruby]
  since: '3.0'
  error: 'cannot load such file -- (webrick|rexml)'
  reason: Ruby 3.0 removes WEBrick and makes REXML a bundled gem, which Bundler loads only when it is listed.
  fix: Add the gem to the Gemfile.
  link: https://www.ruby-lang.org/en/news/2020/12/25/ruby-3-0-0-released/
  sample: "serve.rb:3:in `require': cannot load such file -- webrick (LoadError)"

- component: [ruby]
  since: '3.0'
  error: 'tried to create Proc object without a block'
  reason: From Ruby 3.0, Proc.new no longer captures the block of the enclosing method.
  fix: Take the block as a parameter.
  link: https://www.ruby-lang.org/en/news/2020/12/25/ruby-3-0-0-released/
  sample: "hooks.rb:12:in `new': tried to create Proc object without a block (ArgumentError)"

- component: [ruby]
  since: '3.1'
  error: 'Psych::(BadAlias|AliasesNotEnabled|DisallowedClass)'
  reason: Ruby 3.1 comes with Psych 4, where YAML.load rejects aliases and most classes.
  fix: Pass the aliases or permitted_classes option, or use YAML.unsafe_load on trusted input.
  link: https://www.ruby-lang.org/en/news/2021/12/25/ruby-3-1-0-released/
  sample: "/usr/lib/ruby/3.1.0/psych/visitors/to_ruby.rb:430:in `visit_Psych_Nodes_Alias': Unknown alias: default (Psych::BadAlias)\n\tfrom load.rb:1:in `<main>'\n##[error]Process completed with exit code 1."

- component: [ruby]
  since: '3.1'
  error: 'cannot load such file -- (net/(smtp|pop|imap|ftp)|matrix|prime)\b'
  reason: From Ruby 3.1 this library is a bundled gem, which Bundler loads only when it is listed.
  fix: Add the gem to the Gemfile.
  link: https://www.ruby-lang.org/en/news/2021/12/25/ruby-3-1-0-released/
  sample: "mail.rb:1:in `require': cannot load such file -- net/smtp (LoadError)"

- component: [ruby]
  since: '3.2'
  error: 'undefined method [`'']exists\?'' for ((File|Dir):Class|class (File|Dir))'
  reason: Ruby 3.2 removes File.exists? and Dir.exists?.
  fix: Call exist? instead.
  link: https://www.ruby-lang.org/en/news/2022/12/25/ruby-3-2-0-released/
  sample: "setup.rb:9:in `run': undefined method `exists?' for File:Class (NoMethodError)"

- component: [ruby]
  since: '3.2'
  error: 'undefined method [`''](untaint|taint|tainted\?)'''
  reason: Ruby 3.2 removes the methods for taint checking.
  fix: Remove the call, or update the gem that makes it.
  link: https://www.ruby-lang.org/en/news/2022/12/25/ruby-3-2-0-released/
  sample: "page.rb:21:in `path': undefined method `untaint' for \"index\":String (NoMethodError)"

- component: [ruby]
  since: '3.2'
  error: 'uninitialized constant (\S+::)?(Fixnum|Bignum)\b'
  reason: Ruby 3.2 removes Fixnum and Bignum.
  fix: Use Integer.
  link: https://www.ruby-lang.org/en/news/2022/12/25/ruby-3-2-0-released/
  sample: "size.rb:4:in `check': uninitialized constant Fixnum (NameError)"

- component: [ruby]
  since: '3.4'
  error: 'cannot load such file -- (csv|base64|bigdecimal|mutex_m|drb|observer|abbrev|getoptlong|nkf|syslog)\b'
  reason: From Ruby 3.4 this library is a bundled gem, which Bundler loads only when it is listed.
  fix: Add the gem to the Gemfile.
  link: https://www.ruby-lang.org/en/news/2024/12/25/ruby-3-4-0-released/
  sample: "export.rb:1:in 'Kernel#require': cannot load such file -- csv (LoadError)"

- component: [ruby]
  since: '4.0'
  error: 'cannot load such file -- (ostruct|logger|benchmark|pstore|fiddle|irb|reline|rdoc)\b'
  reason: From Ruby 4.0 this library is a bundled gem, which Bundler loads only when it is listed.
  fix: Add the gem to the Gemfile.
  link: https://www.ruby-lang.org/en/news/2025/12/25/ruby-4-0-0-released/
  sample: "config.rb:1:in 'Kernel#require': cannot load such file -- ostruct (LoadError)"

- component: [ruby]
  since: '4.0'
  error: 'undefined method ''parse'' for class CGI'
  reason: Ruby 4.0 keeps only the escaping methods of the CGI library.
  fix: Add the cgi gem to the Gemfile.
  link: https://www.ruby-lang.org/en/news/2025/12/25/ruby-4-0-0-released/
  sample: "query.rb:6:in 'params': undefined method 'parse' for class CGI (NoMethodError)"

- component: [perl]
  since: '5.26'
  error: 'Can''t locate inc/\S+\.pm in @INC'
  reason: Perl 5.26 no longer looks for modules in the current directory.
  fix: Add the directory with use lib, or set PERL_USE_UNSAFE_INC=1.
  link: https://perldoc.perl.org/perl5260delta
  sample: "Can't locate inc/Module/Install.pm in @INC (you may need to install the inc::Module::Install module)"

- component: [perl]
  since: '5.38'
  error: '(Smartmatch|given|when) is deprecated at'
  reason: Perl 5.38 and 5.40 warn that smartmatch, given and when are deprecated, which fails tests that forbid warnings.
  fix: Rewrite the construct with if and ordinary comparisons, or use Perl 5.42, which does not warn.
  link: https://perldoc.perl.org/perl5380delta
  sample: "#   Failed test 'no warnings'\n#   at t/basic.t line 9.\n# There were 1 warning(s)\n#     Smartmatch is deprecated at lib/Demo.pm line 42."

- component: [perl]
  since: '5.40'
  error: 'Attempt to call (undefined|missing) (un)?import method with arguments'
  reason: Perl 5.40 warns about arguments to an import method that does not exist, which fails tests that forbid warnings.
  fix: Correct the package name, or drop the arguments.
  link: https://perldoc.perl.org/perl5400delta
  sample: "#   Failed test 'no warnings'\n#   at t/basic.t line 9.\n# There were 1 warning(s)\n#     Attempt to call undefined import method with arguments (\"run\") via package \"Demo\" (Perhaps you forgot to load the package?) at t/basic.t line 5."

- component: [perl]
  since: '5.40'
  error: 'Downgrading a use VERSION declaration to below v5\.11 is not permitted'
  reason: Perl 5.40 rejects a use VERSION declaration below 5.11 in the scope of a higher one.
  fix: Keep one use VERSION line in each scope.
  link: https://perldoc.perl.org/perl5400delta
  sample: "Downgrading a use VERSION declaration to below v5.11 is not permitted at lib/Demo.pm line 4.\nCompilation failed in require at t/basic.t line 3.\nBEGIN failed--compilation aborted at t/basic.t line 3."

- component: [perl]
  since: '5.42'
  error: 'Possible precedence problem between ! and'
  reason: Perl 5.42 warns when a negation binds tighter than the comparison after it, which fails tests that forbid warnings.
  fix: Add parentheses, or use the negated operator.
  link: https://perldoc.perl.org/perl5420delta
  sample: "#   Failed test 'no warnings'\n#   at t/basic.t line 9.\n# There were 1 warning(s)\n#     Possible precedence problem between ! and pattern match (m//) at lib/Demo.pm line 17."

- component: [perl]
  since: '5.44'
  error: 'Use of "goto" to jump into a construct is no longer permitted'
  reason: Perl 5.44 rejects a goto into the body of a loop or block.
  fix: Move the label out of the block, or restructure the control flow.
  link: https://perldoc.perl.org/perl5440delta
  sample: "Use of \"goto\" to jump into a construct is no longer permitted at lib/Demo.pm line 31.\nCompilation failed in require at t/basic.t line 3.\nBEGIN failed--compilation aborted at t/basic.t line 3."

- component: [bundler]
  since: '4.0'
  error: 'The `--[a-z-]+` flag has been removed because it relied on being'
  reason: Bundler 4 removes the options that it used to store between runs, such as --path, --without and --deployment.
  fix: Set the option with bundle config set before bundle install.
  sample: "The `--path` flag has been removed because it relied on being remembered across\nbundler invocations, which bundler no longer does.\n##[error]Process completed with exit code 15."

- component: [php]
  since: '8.0'
  error: 'Call to undefined function (\S+\\)?(each|create_function)\(\)|offset access syntax with curly braces is no longer supported'
  reason: PHP 8.0 removes each, create_function and offsets in curly braces.
  fix: Use foreach, closures and square brackets.
  link: https://www.php.net/manual/en/migration80.incompatible.php
  sample: "PHP Fatal error:  Uncaught Error: Call to undefined function each() in /app/src/Item.php:12"

- component: [php]
  since: '8.1'
  error: 'ReturnTypeWillChange\] attribute should be used|Passing null to parameter #\d+ .* is deprecated'
  generic: true
  reason: PHP 8.1 deprecates null arguments for non-nullable parameters of built-in functions, and overrides of built-in methods without a return type.
  fix: Pass a non-null value or declare the return type, or update the package.
  link: https://www.php.net/manual/en/migration81.deprecated.php
  sample: "PHP Fatal error:  Uncaught ErrorException: strlen(): Passing null to parameter #1 ($string) of type string is deprecated in /app/src/Item.php:12"

- component: [php]
  since: '8.2'
  error: 'Creation of dynamic property \S+ is deprecated'
  generic: true
  reason: PHP 8.2 deprecates dynamic properties, which fails a build that converts deprecations to errors.
  fix: Declare the property, or add the AllowDynamicProperties attribute to the class.
  link: https://www.php.net/manual/en/migration82.deprecated.php
  sample: "PHP Fatal error:  Uncaught ErrorException: Creation of dynamic property Item::$name is deprecated in /app/src/Item.php:12"

- component: [php]
  since: '8.4'
  error: 'Implicitly marking parameter \S+ as nullable is deprecated|Constant E_STRICT is deprecated'
  generic: true
  reason: PHP 8.4 deprecates implicitly nullable parameters and E_STRICT, which fails a build that converts deprecations to errors.
  fix: Declare the type as nullable or remove E_STRICT, or update the package.
  link: https://www.php.net/manual/en/migration84.deprecated.php
  sample: "PHP Fatal error:  Uncaught ErrorException: load(): Implicitly marking parameter $id as nullable is deprecated, the explicit nullable type must be used instead in /app/src/Item.php:12"

- component: [php]
  since: '8.5'
  error: 'Non-canonical cast \(\w+\) is deprecated|Using null as an array offset is deprecated|is deprecated since 8\.5'
  generic: true
  reason: PHP 8.5 deprecates this construct, which fails a build that converts deprecations to errors.
  fix: Use the replacement that the message names, or update the package.
  link: https://www.php.net/manual/en/migration85.deprecated.php
  sample: "PHP Fatal error:  Uncaught ErrorException: Using null as an array offset is deprecated, use an empty string instead in /app/src/Item.php:12"

- component: [dotnet]
  since: '8'
  direction: down
  error: 'NETSDK1045: .* does not support targeting \.NET 8\.0'
  reason: The project targets .NET 8, which an older SDK cannot build.
  fix: Install the .NET 8 SDK or later, and check the version in global.json.
  link: https://learn.microsoft.com/en-us/dotnet/core/tools/sdk-errors/netsdk1045
  sample: "Microsoft.NET.TargetFrameworkInference.targets(166,5): error NETSDK1045: The current .NET SDK does not support targeting .NET 8.0. [/src/demo/demo.csproj]"

- component: [dotnet]
  since: '9'
  direction: down
  error: 'NETSDK1045: .* does not support targeting \.NET 9\.0'
  reason: The project targets .NET 9, which an older SDK cannot build.
  fix: Install the .NET 9 SDK or later, and check the version in global.json.
  link: https://learn.microsoft.com/en-us/dotnet/core/tools/sdk-errors/netsdk1045
  sample: "Microsoft.NET.TargetFrameworkInference.targets(166,5): error NETSDK1045: The current .NET SDK does not support targeting .NET 9.0. [/src/demo/demo.csproj]"

- component: [dotnet]
  since: '10'
  direction: down
  error: 'NETSDK1045: .* does not support targeting \.NET 10\.0'
  reason: The project targets .NET 10, which an older SDK cannot build.
  fix: Install the .NET 10 SDK or later, and check the version in global.json.
  link: https://learn.microsoft.com/en-us/dotnet/core/tools/sdk-errors/netsdk1045
  sample: "Microsoft.NET.TargetFrameworkInference.targets(166,5): error NETSDK1045: The current .NET SDK does not support targeting .NET 10.0. [/src/demo/demo.csproj]"
