# Errors that a changed setting is known to cause, although they do not name the setting.
#
# names:      variables, flags and system facts. `NAME*` is a prefix, and `NAME=VALUE` also requires the bad value.
#             The list must be on the first line of the entry.
# strength:   specific, likely or weak. Each strength is one feature with one weight.
# pattern:    a regex for the error or a line of its context. `sample` is a line that it matches.
# categories: the error categories that the entry applies to.
# reordered:  the entry applies if the failure shows the same items in a different order.
# reason:     the sentence for reports. `{name}` is the name of the suspect.

- names: [-D_FORTIFY_SOURCE]
  strength: specific
  pattern: '\*\*\* (buffer overflow detected|%n in writable|invalid %N|longjmp causes)|_FORTIFY_SOURCE|__builtin___\w+_chk'
  sample: '*** buffer overflow detected ***: terminated'
  reason: This abort comes from the checks that _FORTIFY_SOURCE adds.

- names: [-D_GLIBCXX_ASSERTIONS, -D_GLIBCXX_DEBUG, -D_LIBCPP_HARDENING_MODE]
  strength: specific
  pattern: 'c\+\+/.*(Assertion|assertion)|std::.*Assertion '''
  sample: '/usr/include/c++/12/bits/stl_vector.h:1123: Assertion ''__n < this->size()'' failed.'
  reason: The assertion is one that `{name}` enables in the C++ library.

- names: ['-fstack-protector*']
  strength: specific
  pattern: 'stack smashing detected|__stack_chk'
  sample: '*** stack smashing detected ***: terminated'
  reason: This abort comes from the stack protector.

- names: [-fsanitize]
  strength: specific
  pattern: 'Sanitizer|runtime error: |__[a-z]+san_'
  sample: 'ERROR: AddressSanitizer: heap-use-after-free'
  reason: The error comes from a sanitizer.

- names: [-DNDEBUG, -DCMAKE_BUILD_TYPE]
  strength: likely
  pattern: 'Assertion .* failed|unused-(but-set-)?(variable|parameter|function)'
  sample: 't: t.c:3: main: Assertion `n'' failed.'
  reason: NDEBUG decides whether assertions are compiled in.

- names: [-DNDEBUG, -DCMAKE_BUILD_TYPE, PYTHONOPTIMIZE]
  strength: weak
  categories: [test, crash, wrapper, other]
  reason: '`{name}` removes or restores assertions, including their side effects.'

- names: [-ffast-math, -Ofast, -ffp-contract, '-funsafe-math*', '-ffinite-math*', -mfma, -mfpmath, -march]
  strength: likely
  pattern: '(?i)\d\.\d{5}|\bnan\b|\binf\b|isnan|toleranc|\de-\d'
  sample: 'expected 0.300000, got 0.299999'
  reason: '`{name}` changes floating-point results, and the failure is about a number.'

- names: [-ffast-math, -Ofast, -funsigned-char, -fsigned-char, -fshort-enums, -fwrapv, -fstrict-aliasing, -fno-strict-aliasing, -ftrapv, -ftrivial-auto-var-init, -fpack-struct, -m32]
  strength: weak
  categories: [test, crash, wrapper, other]
  reason: '`{name}` changes what compiled code does.'

- names: [-O, -flto, -march]
  strength: weak
  categories: [test, crash, wrapper, other]
  reason: '`{name}` changes the generated code, which can expose undefined behaviour.'

- names: [-O]
  strength: weak
  pattern: 'maybe-uninitialized|array-bounds|stringop-|format-truncation|undefined reference|requires compiling with optimization'
  sample: 'undefined reference to `inline_f'''
  reason: What is inlined and analyzed depends on the level of optimization.

- names: [-march, -mcpu, '-mavx*', '-msse*', cpu, arch]
  strength: specific
  pattern: 'Illegal instruction|SIGILL|ILLEGAL|target specific option mismatch|_mm\d*_'
  sample: 'Illegal instruction (core dumped)'
  reason: The error is about instructions that only some processors have.

- names: [arch]
  strength: likely
  pattern: '(?i)neon|\bsse\d|avx|intrin|\basm\b|__builtin_|endian|exec format|unrecognized command.line option ''-m|__int128|__atomic_'
  sample: 'error: invalid parameter combination for intrinsic'
  reason: The error is in code for a specific architecture.

- names: [arch]
  strength: weak
  categories: [compile, link, test, crash, wrapper, configure]
  reason: A different architecture compiles different code, with different type sizes.

- names: [-std, -DCMAKE_CXX_STANDARD, -DCMAKE_C_STANDARD, -ansi]
  strength: specific
  pattern: 'char8_t|ISO C|C\+\+\d\d|-std=|C(99|11|23)\b|(of|namespace) ''std''|''std::|''(bool|true|false|nullptr|concept|requires|typeof|asm|constexpr)'''
  sample: 'error: ISO C++17 does not allow ''register'''
  reason: The error is about something that differs between language standards.

- names: [-std, -DCMAKE_CXX_STANDARD, -DCMAKE_C_STANDARD, -ansi, -fpermissive, -D_GNU_SOURCE, -D_POSIX_C_SOURCE, -D_XOPEN_SOURCE, -D_DEFAULT_SOURCE]
  strength: likely
  categories: [compile]
  reason: '`{name}` determines what the compiler accepts and what headers declare.'

- names: [-std, -ansi, -D_GNU_SOURCE, -D_POSIX_C_SOURCE, -D_XOPEN_SOURCE, -D_DEFAULT_SOURCE]
  strength: specific
  pattern: '(function|type name|error:|size of) ''(opt(arg|ind)|get(opt|line|addrinfo)|strn?dup|str(casecmp|sep|tok_r)|asprintf|fileno|fdopen|popen|mkstemp|realpath|setenv|(u|nano)sleep|sig(action|set_t)|u_(char|short|int|long)|M_PI|PATH_MAX|CLOCK_\w+|MAP_ANON\w*|inline|restrict)'''
  sample: 'error: ''optarg'' undeclared (first use in this function)'
  reason: '`{name}` determines whether the name in the error, which is not in every C standard, is available.'

- names: [-D_TIME_BITS, -D_FILE_OFFSET_BITS]
  strength: specific
  pattern: 'time_t|off_t|time64|_TIME_BITS|tv_u?sec'
  sample: 'error: format ''%ld'' expects ''long int'', but argument has type ''time_t'''
  reason: '`{name}` changes the size of the type that the error is about.'

- names: [-D_GLIBCXX_USE_CXX11_ABI, -stdlib]
  strength: specific
  pattern: '__cxx11|abi:cxx11|std::__1|undefined .*std::'
  sample: 'undefined reference to `f(std::__cxx11::basic_string<char>)'''
  reason: The missing symbol belongs to another C++ library ABI.

- names: [-fcommon, -fno-common]
  strength: specific
  pattern: 'multiple definition of|duplicate symbol'
  sample: 'multiple definition of `verbose'''
  reason: '`{name}` determines whether a variable may be defined in several files.'

- names: [-DCMAKE_UNITY_BUILD, --unity, -Dunity]
  strength: specific
  pattern: 'redefinition of|redeclar|is ambiguous'
  sample: 'error: redefinition of ''int f()'''
  reason: '`{name}` compiles several files as one, so their private names collide.'

- names: [-fno-exceptions, -fexceptions, -fno-rtti, -frtti]
  strength: specific
  pattern: 'exception handling disabled|exceptions disabled|typeinfo for|-fno-rtti'
  sample: 'error: exception handling disabled'
  reason: The code needs what `{name}` disables.

- names: [-fPIC, -fpic, -fPIE, -fpie, -fno-pie, -fno-PIE, -pie, -no-pie]
  strength: specific
  pattern: 'relocation R_|recompile with -fPI'
  sample: 'relocation R_X86_64_32 against `.rodata'' can not be used'
  reason: The error is about position-independent code.

- names: [-flto, -ffat-lto-objects]
  strength: specific
  pattern: '(?i)\blto|ltrans|-Wodr|\[-Werror=odr|<artificial>|plugin needed'
  sample: '/tmp/cc.ltrans0.ltrans.o: in function `main'':'
  reason: The error arises in link-time optimization.

- names: [-fuse-ld, lld, mold, linker]
  strength: specific
  pattern: 'ld\.(lld|gold): |mold: |version script'
  sample: 'ld.lld: error: version script assignment failed'
  reason: The error depends on which linker is used.

- names: [-fopenmp]
  strength: specific
  pattern: '\bomp_|GOMP_|__kmpc'
  sample: 'undefined reference to `omp_get_thread_num'''
  reason: The missing symbol is OpenMP's.

- names: ['-Wl,--as-needed', '-Wl,--no-as-needed', -rdynamic, -fvisibility, -static, -l, '-Wl,--gc-sections', -flto, -pthread]
  strength: likely
  pattern: 'undefined (reference|symbol)|DSO missing|hidden symbol'
  sample: 'undefined reference to `cos'''
  reason: '`{name}` determines which symbols the linker finds or requires.'

- names: ['-Wl,-z,defs', '-Wl,--no-undefined', '-Wl,--no-allow-shlib-undefined', -fvisibility=hidden]
  strength: likely
  pattern: 'undefined (reference|symbol)'
  sample: 'undefined reference to `cos'''
  reason: '`{name}` makes the linker reject symbols that were previously resolved at run time or by another library.'

- names: ['-Wl,--fatal-warnings']
  strength: specific
  pattern: 'ld\S*: warning'
  sample: 'ld: warning: a.o: missing .note.GNU-stack section'
  reason: '`{name}` makes the linker''s warning fatal.'

- names: ['-Wl,*', '-Clink*', -fuse-ld, -static, '-static-*', -m32, -m64, '-nostd*', -rtlib, -unwindlib, -stdlib, --target, --sysroot]
  strength: likely
  categories: [link]
  reason: '`{name}` changes what is linked, or how, and linking failed.'

- names: [-fuse-ld, '-Clink*']
  strength: specific
  pattern: 'cannot find .ld\W|invalid linker name|Unable to detect linker'
  sample: 'collect2: fatal error: cannot find ''ld'''
  reason: '`{name}` can select a linker, and the compiler could not run it.'

- names: [-m32, -mx32]
  strength: specific
  pattern: 'skipping incompatible|(stubs-x?32|libc-header-start|c\+\+config)\.h|-lgcc|crt1\.o|architecture of input|wrong ELF class'
  sample: 'ld: skipping incompatible /usr/lib/libc.so when searching for -lc'
  reason: '`{name}` needs the libraries and headers of another architecture.'

- names: [-static]
  strength: specific
  pattern: 'attempted static link|lib\w+\.a\(|crtbeginT|cannot find -l'
  sample: 'ld: attempted static link of dynamic object `libz.so'''
  reason: '`{name}` links archives instead of shared libraries, and the error is about one.'

- names: [-Wall, -Wextra, -Weverything, -Wpedantic, -pedantic, -Werror=all, -Werror=extra]
  strength: likely
  pattern: '\[-Werror[=,]'
  sample: 'error: unused parameter ''a'' [-Werror=unused-parameter]'
  reason: '`{name}` enables a group of warnings, and the error is a warning that was made fatal.'

- names: [-pedantic-errors]
  strength: specific
  pattern: 'error: .*(ISO C|-Wpedantic|extension)'
  sample: 'error: ISO C forbids empty initializer braces [-Wpedantic]'
  reason: '`{name}` rejects extensions of the language, and the error is about one.'

- names: [CC, CXX, -fuse-ld, -static, -m32, -march, -fsanitize, --target, --sysroot, -stdlib]
  strength: likely
  pattern: 'cannot create executables|can ?not compile programs|Unknown compiler'
  sample: 'configure: error: C compiler cannot create executables'
  reason: The compiler cannot build a minimal program, and `{name}` applies to that program too.

- names: [CC, CXX]
  strength: specific
  pattern: 'CMAKE_(C|CXX)_COMPILER\b'
  sample: 'The CMAKE_C_COMPILER: cc9 is not a full path and was not found in the PATH.'
  reason: CMake takes the compiler that the error is about from `{name}`.

- names: [-L, LIBRARY_PATH]
  strength: likely
  categories: [link]
  reason: '`{name}` determines which libraries the linker finds.'

- names: [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH, -I, -isystem, --sysroot]
  strength: likely
  pattern: '\.h\w*(: No such file|'' file not found)'
  sample: 'fatal error: a.h: No such file or directory'
  reason: '`{name}` determines where headers are searched for.'

- names: [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH, -I, -isystem, --sysroot]
  strength: likely
  pattern: 'implicit declaration|undeclared|not declared|no member named|unknown type name|arguments to function|#error'
  sample: 'error: ''A_B'' undeclared'
  reason: '`{name}` determines which copy of a header is found, and the error is about what a header declares.'

- names: [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH, -I, -isystem, --sysroot]
  strength: weak
  categories: [compile]
  reason: '`{name}` determines which headers are found.'

- names: [LD_LIBRARY_PATH, LD_PRELOAD, 'DYLD_*', '-Wl,-rpath']
  strength: specific
  pattern: 'symbol lookup error|loading shared libraries|cannot open shared object|version `\S+'' not found|\.so\S*: undefined symbol'
  sample: './a: symbol lookup error: ./a: undefined symbol: f'
  reason: '`{name}` determines which shared libraries are loaded, and loading is what failed.'

- names: [LD_LIBRARY_PATH, LD_PRELOAD, MALLOC_PERTURB_, MALLOC_CHECK_]
  strength: weak
  categories: [test, crash, wrapper, other]
  reason: '`{name}` changes the runtime environment of programs.'

- names: ['PKG_CONFIG_*', CMAKE_PREFIX_PATH, -DCMAKE_PREFIX_PATH]
  strength: likely
  pattern: '(?i)not found|not find|not met|No package'
  sample: 'Package ''a'', required by ''b'', not found'
  reason: '`{name}` determines where libraries are searched for.'

- names: [PATH]
  strength: specific
  pattern: 'not found$|command not found|env: .*No such file|Program .* not found'
  sample: '/bin/sh: 1: a: not found'
  reason: '`{name}` determines where commands are searched for.'

- names: [PATH, VIRTUAL_ENV, CONDA_PREFIX]
  strength: likely
  pattern: 'No module named|Can''t locate |cannot load such file'
  sample: 'No module named ''a'''
  reason: '`{name}` determines which interpreter runs, and so which modules it has.'

- names: [PATH]
  strength: weak
  pattern: '(?i)(invalid|unrecognized|unknown|illegal) option|version .* (required|needed)'
  sample: 'sed: invalid option -- ''z'''
  reason: '`{name}` determines which program of that name runs.'

- names: [PYTHONPATH, PYTHONHOME, PYTHONSAFEPATH, PYTHONNOUSERSITE, PERL5LIB, PERL_USE_UNSAFE_INC, NODE_PATH, CLASSPATH, GEM_PATH, 'R_LIBS*']
  strength: likely
  pattern: 'No module named|cannot import name|Can''t locate |Cannot find module|ClassNotFound|cannot load such file|no package called'
  sample: 'No module named ''a'''
  reason: '`{name}` determines where modules are searched for.'

- names: [PYTHONWARNINGS, PYTHONDEVMODE, PYTEST_ADDOPTS]
  strength: specific
  pattern: '^(E +)?[\w.]*Warning:'
  sample: 'DeprecationWarning: a is deprecated'
  reason: '`{name}` can turn a warning into an exception, and the error is a warning.'

- names: [PYTHONOPTIMIZE]
  strength: specific
  pattern: 'assert statements|python -O|__doc__|DID NOT RAISE.*AssertionError'
  sample: "Failed: DID NOT RAISE <class 'AssertionError'>"
  reason: '`{name}` removes assertions and, at level 2, docstrings.'

- names: [PYTHONHASHSEED, PERL_HASH_SEED]
  strength: likely
  reordered: true
  reason: The failure shows the same items in a different order.

- names: [NODE_ENV=production, NPM_CONFIG_PRODUCTION, NPM_CONFIG_OMIT, npm_config_production, npm_config_omit]
  strength: specific
  pattern: 'Cannot find module .[^./]|not found'
  sample: 'sh: 1: tsc: not found'
  reason: '`{name}` determines whether development dependencies are installed.'

- names: [npm_config_ignore_scripts, NPM_CONFIG_IGNORE_SCRIPTS]
  strength: specific
  pattern: 'Cannot find module|bindings|ENOENT|not installed correctly'
  sample: 'Cannot find module ''./build/a'''
  reason: '`{name}` disables the install scripts that generate such files.'

- names: [DESTDIR, PREFIX, CDPATH, CMAKE_INSTALL_PREFIX, '-DCMAKE_INSTALL_*', --prefix, --libdir, CARGO_BUILD_TARGET, CARGO_TARGET_DIR, GOBIN, PIP_TARGET, PIP_PREFIX, PIP_USER, PIP_NO_DEPS, PIP_NO_BUILD_ISOLATION, npm_config_prefix, npm_config_global, npm_config_legacy_peer_deps, PERL_MM_OPT, BUNDLE_WITHOUT]
  strength: likely
  pattern: 'No such file|file not found|[cC]annot find|No module named|not found$'
  sample: 'cp: cannot stat ''a'': No such file or directory'
  reason: '`{name}` changes where files are installed or searched for, and the error is about a missing file.'

- names: [-Cpanic, -Coverflow-checks, -Cdebug-assertions]
  strength: likely
  pattern: 'panicked at'
  sample: 'thread ''main'' panicked at src/main.rs:2:59:'
  reason: '`{name}` determines which checks can panic, or what a panic does.'

- names: [-Werror]
  strength: weak
  categories: [configure]
  reason: Configure checks are compiled with `{name}` too, which can change their results.

- names: [-flto, -fsanitize, -static, -ansi]
  strength: likely
  categories: [configure]
  reason: Configure checks are compiled with `{name}` too, which can change their results.

- names: [CGO_ENABLED, GOOS, GOARCH]
  strength: specific
  pattern: 'undefined: |build constraints exclude|cgo'
  sample: './main.go:2:22: undefined: a'
  reason: '`{name}` determines which of a package''s files are compiled.'

- names: [NODE_OPTIONS]
  strength: specific
  pattern: 'ERR_OSSL|digital envelope|heap out of memory|NODE_OPTIONS'
  sample: 'error:0308010C:digital envelope routines::unsupported'
  reason: '`{name}` contains the Node options that the error depends on.'

- names: [TZ, timezone]
  strength: specific
  pattern: '(?i)\d{4}-\d\d-\d\d.*\d{4}-\d\d-\d\d|\d\d:\d\d.*(==|!=|got|but|to equal).*\d\d:\d\d|\b(mon|tues?|wed|thu|fri|sat|sun)(\w*day)?\b.*\b(mon|tues?|wed|thu|fri|sat|sun)(\w*day)?\b|datetime\(|time ?zone|\butc\b|tzinfo|localtime|mktime'
  sample: 'expected 2024-01-01, got 2023-12-31'
  reason: The failure is about a date or time.

- names: [locale, LANG, LANGUAGE, 'LC_*']
  strength: specific
  pattern: 'Unicode(De|En)codeError|codec can''t|invalid byte sequence|unmappable character|unsupported locale|locale::facet|Wide character|(?i:illegal byte)'
  sample: 'UnicodeDecodeError: ''ascii'' codec can''t decode'
  reason: The locale sets the default encoding, and the error is about encoding.

- names: [PYTHONUTF8, PYTHONIOENCODING, PYTHONCOERCECLOCALE]
  strength: specific
  pattern: 'Unicode(De|En)codeError'
  sample: 'UnicodeEncodeError: ''ascii'' codec'
  reason: '`{name}` sets Python''s default encoding, and the error is about encoding.'

- names: [LANG, LC_ALL, LC_COLLATE]
  strength: specific
  reordered: true
  reason: The locale sets the sort order, and the failure shows the same items in a different order.

- names: [LC_ALL, LC_NUMERIC, LANG]
  strength: likely
  pattern: '\d,\d+\b.*\d\.\d|\d\.\d.*\d,\d|"[^"]*\d\.\d+"'
  sample: 'expected 0.50, got 0,50'
  reason: The locale sets the decimal separator, and the failure is about a printed number.

- names: [locale, LANG, LC_ALL, LC_CTYPE, LC_COLLATE, LC_NUMERIC, LC_TIME]
  strength: weak
  categories: [test, crash, wrapper, other]
  reason: Tests often depend on the locale.

- names: [TZ, timezone]
  strength: weak
  categories: [test, crash, wrapper, other]
  reason: Tests often depend on the time zone.

- names: [NO_COLOR, FORCE_COLOR, 'CLICOLOR*', TERM, COLORTERM, PY_COLORS]
  strength: specific
  pattern: '(?i)\\(x1b|033|u001b|e)\[|\bansi\b|colou?r'
  sample: 'assert ''a'' == ''\x1b[33ma'''
  reason: '`{name}` enables or disables colour, and the failure is about coloured text.'

- names: [umask]
  strength: specific
  pattern: '(?i)permission|\b0o?[0-7]{3}\b|\b[67][0-7]{2}\b.*\b[67][0-7]{2}\b|rw[-x]r[-w]|\bmode\b|writ(e)?able|insecure|unsafe|not safe|too open'
  sample: 'expected mode 644, got 664'
  reason: The failure is about file modes.

- names: [umask, user]
  strength: weak
  categories: [test, crash, wrapper, other]
  reason: Tests often depend on file permissions.

- names: [user, HOME]
  strength: likely
  pattern: 'Permission denied|EACCES|Read-only file|as root|not permitted|dubious ownership|PermissionError'
  sample: 'mkdir: cannot create directory ''/a'': Permission denied'
  reason: The error is about file permissions.

- names: [shell, SHELL, CONFIG_SHELL]
  strength: specific
  pattern: 'Bad substitution|Syntax error: |\[\[: not found|unexpected operator|(source|pushd): not found|Illegal option -o'
  sample: '/bin/sh: 1: [[: not found'
  reason: The script needs a different shell than the one that ran it.

- names: [jobs, MAKEFLAGS, -j]
  strength: likely
  pattern: 'No rule to make target|No such file or directory|file truncated|Text file busy|cannot find \S+\.[oa]\b'
  sample: 'fatal error: parser.h: No such file or directory'
  reason: With more parallel jobs, a step can run before the one that it needs.

- names: [jobs, MAKEFLAGS, -j, -flto, limits, JAVA_TOOL_OPTIONS, MAVEN_OPTS, GRADLE_OPTS]
  strength: likely
  categories: [out-of-memory]
  reason: '`{name}` changes how much memory the build uses or may use.'

- names: [limits]
  strength: specific
  pattern: 'Too many open files|[sS]tack overflow|File size limit|Resource temporarily unavailable'
  sample: 'OSError: Too many open files'
  reason: The error is that a resource limit was reached.

- names: [http_proxy, https_proxy, HTTP_PROXY, HTTPS_PROXY, no_proxy, NO_PROXY, PIP_INDEX_URL, 'SSL_CERT_*', REQUESTS_CA_BUNDLE]
  strength: likely
  categories: [network]
  reason: '`{name}` determines the proxies, package indexes or certificates in use.'

- names: [date]
  strength: specific
  pattern: '(?i)certificate (has )?expired|has expired|not yet valid|CERT_HAS_EXPIRED'
  sample: 'certificate has expired'
  reason: The error is about a validity period, and the builds ran at different times.

- names: [SOURCE_DATE_EPOCH]
  strength: specific
  pattern: 'timestamps before 1980|SOURCE_DATE_EPOCH'
  sample: 'ValueError: ZIP does not support timestamps before 1980'
  reason: '`{name}` sets the time that the error is about.'

- names: [build_path, TMPDIR]
  strength: likely
  pattern: 'name too long|path too long|bad interpreter'
  sample: 'OSError: AF_UNIX path too long'
  reason: The error is about the length of a path.

- names: [CI]
  strength: specific
  pattern: 'process\.env\.CI|frozen.lockfile'
  sample: 'Treating warnings as errors because process.env.CI = true'
  reason: Tools are stricter when `{name}` is set.
