- component: [node]
  since: '17'
  error: 'ERR_OSSL_EVP_UNSUPPORTED|digital envelope routines::unsupported'
  reason: Node.js 17 uses OpenSSL 3, which disables the MD4 hash that webpack 4 relies on.
  fix: Update webpack, or set NODE_OPTIONS=--openssl-legacy-provider.
  link: https://nodejs.org/en/blog/release/v17.0.0
  sample: "Error: error:0308010C:digital envelope routines::unsupported"

- component: [node]
  since: '21'
  error: 'Cannot set property navigator of .* which has only a getter'
  reason: Node.js 21 adds a global navigator that cannot be assigned to.
  fix: Replace it with Object.defineProperty.
  link: https://nodejs.org/en/blog/release/v21.0.0
  sample: "TypeError: Cannot set property navigator of #<Object> which has only a getter"

- component: [node]
  since: '22'
  error: 'SyntaxError: Unexpected identifier ''assert'''
  reason: Node.js 22 drops import assertions in favour of import attributes.
  fix: Replace the assert keyword of the import by `with`.
  link: https://nodejs.org/en/blog/release/v22.0.0
  sample: "SyntaxError: Unexpected identifier 'assert'"

- component: [node]
  since: '22'
  error: '\bcreate(Cipher|Decipher)\)? is not a function'
  reason: Node.js 22 removes crypto.createCipher and crypto.createDecipher.
  fix: Use createCipheriv and createDecipheriv.
  link: https://nodejs.org/en/blog/release/v22.0.0
  sample: "TypeError: crypto.createCipher is not a function"

- component: [node]
  since: '23'
  error: 'util\w*\.(is(Date|RegExp|String|Number|Boolean|Object|Function|Buffer|Error|Null|NullOrUndefined|Undefined|Primitive|Symbol)|log)\)? is not a function'
  reason: Node.js 23 removes util.log and the old type checks of util.
  fix: Use console.log, typeof or util.types, or update the package that calls them.
  link: https://nodejs.org/en/blog/release/v23.0.0
  sample: "TypeError: util.isDate is not a function"

- component: [node]
  since: '23'
  error: '"C\+\+20 or later required\."'
  reason: The headers of Node.js 23 need C++20.
  fix: Update the native module, or build it with -std=c++20.
  link: https://nodejs.org/en/blog/release/v23.0.0
  sample: "v8config.h:13:2: error: #error \"C++20 or later required.\""

- component: [node]
  since: '25'
  error: 'The property ''options\.recursive'' is no longer supported'
  reason: Node.js 25 removes the recursive option of fs.rmdir.
  fix: Use fs.rm.
  link: https://nodejs.org/en/blog/release/v25.0.0
  sample: "TypeError [ERR_INVALID_ARG_VALUE]: The property 'options.recursive' is no longer supported. Received true"

- component: [node]
  since: '25'
  error: 'localStorage\.(getItem|setItem|removeItem|clear) is not a function'
  reason: Node.js 25 defines a global localStorage that does not work without a backing file.
  fix: Run with --no-experimental-webstorage, or give --localstorage-file.
  link: https://nodejs.org/en/blog/release/v25.0.0
  sample: "TypeError: localStorage.getItem is not a function"

- component: [node]
  since: '25'
  error: '\bSlowBuffer\.prototype\b|\bSlowBuffer is not a (function|constructor)'
  reason: Node.js 25 removes SlowBuffer.
  fix: Use Buffer.allocUnsafeSlow, or update the package that uses it.
  link: https://nodejs.org/en/blog/release/v25.0.0
  sample: "/app/main.js:1\nrequire(\"buffer\").SlowBuffer.prototype.equal\n                            ^\n\nTypeError: Cannot read properties of undefined (reading 'prototype')"

- component: [node]
  since: '26'
  error: 'Cannot read properties of undefined \(reading ''(getItem|setItem|removeItem)''\)'
  reason: In Node.js 26, the global localStorage is undefined without a backing file.
  fix: Run with --no-experimental-webstorage, or give --localstorage-file.
  link: https://nodejs.org/api/globals.html#localstorage
  sample: "TypeError: Cannot read properties of undefined (reading 'getItem')"

- component: [node]
  since: '26'
  error: 'Cannot find module ''_stream_(readable|writable|duplex|transform|passthrough|wrap)'''
  reason: Node.js 26 removes the legacy _stream modules.
  fix: Import the class from node:stream, or update the package.
  link: https://nodejs.org/en/blog/release/v26.0.0
  sample: "Error: Cannot find module '_stream_readable'"

- component: [node]
  since: '20'
  direction: down
  error: 'ReferenceError: File is not defined'
  reason: File is a global only from Node.js 20.
  fix: Use Node.js 20 or later.
  link: https://nodejs.org/en/blog/release/v20.0.0
  sample: "ReferenceError: File is not defined"

- component: [node]
  since: '21'
  direction: down
  error: '(Object|Map)\.groupBy is not a function'
  reason: Object.groupBy and Map.groupBy were added in Node.js 21.
  fix: Use Node.js 22 or later.
  link: https://nodejs.org/en/blog/release/v21.0.0
  sample: "TypeError: Object.groupBy is not a function"

- component: [node]
  since: '22'
  direction: down
  error: 'Promise\.withResolvers is not a function'
  reason: Promise.withResolvers was added in Node.js 22.
  fix: Use Node.js 22 or later.
  sample: "TypeError: Promise.withResolvers is not a function"

- component: [node]
  since: '22.12'
  direction: down
  error: 'ERR_REQUIRE_ESM'
  reason: Node.js can require an ES module only from versions 20.19 and 22.12.
  fix: Use Node.js 22.12 or later, or load the module with import.
  link: https://nodejs.org/en/blog/release/v22.12.0
  sample: "Error [ERR_REQUIRE_ESM]: require() of ES Module /app/node_modules/demo/index.js from /app/main.js not supported."

- component: [npm]
  since: '7'
  error: 'ERESOLVE (unable to resolve dependency tree|could not resolve)|code ERESOLVE'
  reason: From version 7, npm installs peer dependencies and stops when they conflict.
  fix: Make the versions compatible, or pass --legacy-peer-deps.
  link: https://github.com/npm/cli/releases/tag/v7.0.0
  sample: "npm ERR! ERESOLVE unable to resolve dependency tree"

- component: [npm]
  since: '9'
  error: 'Unknown command: "bin"'
  reason: The bin command was removed in npm 9.
  fix: Run the program with npx or npm exec.
  link: https://github.com/npm/cli/releases/tag/v9.0.0
  sample: "Unknown command: \"bin\"\n\nTo see a list of supported npm commands, run:\n  npm help\n##[error]Process completed with exit code 1."

- component: [npm]
  since: '12'
  error: '\bEALLOW(GIT|REMOTE)\b|Fetching packages of type "(git|remote)" have been disabled'
  reason: By default, npm 12 does not fetch dependencies from git repositories or tarball URLs.
  fix: Set allow-git or allow-remote in .npmrc, or depend on a registry version.
  link: https://github.com/npm/cli/releases/tag/v12.0.0
  sample: "npm error code EALLOWGIT\nnpm error Fetching packages of type \"git\" have been disabled"

- component: [pnpm]
  since: '11'
  error: 'ERR_PNPM_IGNORED_BUILDS'
  reason: From version 11, pnpm fails when a dependency has a build script that is neither allowed nor denied.
  fix: Run pnpm approve-builds and commit the result.
  link: https://pnpm.io/blog/releases/11.0
  sample: " ERR_PNPM_IGNORED_BUILDS  Ignored build scripts: demo@1.0.0"

- component: [typescript]
  since: '4.4'
  error: 'TS2571: Object is of type ''unknown''|TS18046: ''(e|err|error)'' is of type ''unknown'''
  generic: true
  reason: In strict mode, TypeScript 4.4 gives caught exceptions the type unknown.
  fix: Narrow the value, or disable useUnknownInCatchVariables.
  link: https://www.typescriptlang.org/docs/handbook/release-notes/typescript-4-4.html
  sample: "src/load.ts(18,17): error TS2571: Object is of type 'unknown'."

- component: [typescript]
  since: '5.0'
  error: 'TS510[17]: Option .* will stop functioning in TypeScript 5\.5'
  reason: TypeScript 5.0 reports its deprecated options as errors.
  fix: Remove the option, or set ignoreDeprecations to 5.0.
  link: https://www.typescriptlang.org/docs/handbook/release-notes/typescript-5-0.html
  sample: "tsconfig.json(4,5): error TS5101: Option 'importsNotUsedAsValues' is deprecated and will stop functioning in TypeScript 5.5."

- component: [typescript]
  since: '5.6'
  error: 'error TS28(69|7[123]):'
  reason: TypeScript 5.6 rejects conditions whose outcome is fixed by their syntax.
  fix: Correct the condition.
  link: https://www.typescriptlang.org/docs/handbook/release-notes/typescript-5-6.html
  sample: "src/match.ts(7,5): error TS2872: This kind of expression is always truthy."

- component: [typescript]
  since: '5.9'
  error: '<ArrayBufferLike>'' is not assignable to (parameter of )?type ''(BlobPart|BufferSource|BodyInit|ArrayBuffer)'
  reason: From TypeScript 5.9, a typed array or a view of a possibly shared buffer is not assignable to ArrayBuffer or BlobPart.
  fix: Write Uint8Array<ArrayBuffer>, and update @types/node.
  link: https://www.typescriptlang.org/docs/handbook/release-notes/typescript-5-9.html
  sample: "src/save.ts(9,26): error TS2322: Type 'Uint8Array<ArrayBufferLike>' is not assignable to type 'BlobPart'."

- component: [typescript]
  since: '6.0'
  error: 'TS510[17]: Option .* will stop functioning in TypeScript 7\.0'
  reason: TypeScript 6.0 reports its deprecated options as errors.
  fix: Replace the option, or set ignoreDeprecations to 6.0.
  link: https://devblogs.microsoft.com/typescript/announcing-typescript-6-0/
  sample: "tsconfig.json(5,5): error TS5101: Option 'baseUrl' is deprecated and will stop functioning in TypeScript 7.0."

- component: [typescript]
  since: '6.0'
  error: 'error TS5011: The common source directory'
  reason: From TypeScript 6.0, rootDir is not inferred from the source files.
  fix: Set rootDir in tsconfig.json.
  link: https://devblogs.microsoft.com/typescript/announcing-typescript-6-0/
  sample: "tsconfig.json(1,21): error TS5011: The common source directory of 'tsconfig.json' is './src'. The 'rootDir' setting must be explicitly set to this or another path to adjust your output's file layout."

- component: [typescript]
  since: '6.0'
  error: 'error TS5112: tsconfig\.json is present'
  reason: TypeScript 6.0 rejects file arguments in a directory that has a tsconfig.json.
  fix: Pass --ignoreConfig, or list the files in tsconfig.json.
  link: https://devblogs.microsoft.com/typescript/announcing-typescript-6-0/
  sample: "error TS5112: tsconfig.json is present but will not be loaded if files are specified on commandline. Use '--ignoreConfig' to skip this error."

- component: [typescript]
  since: '7.0'
  error: 'TS510[28]: Option ''(baseUrl|outFile|downlevelIteration|target=ES5|esModuleInterop=false|module=AMD|moduleResolution=\w+)'' has been removed'
  reason: TypeScript 7.0 removes the options that version 6.0 deprecates.
  fix: Replace the option, or use TypeScript 6.
  link: https://devblogs.microsoft.com/typescript/announcing-typescript-7-0/
  sample: "tsconfig.json(10,3): error TS5102: Option 'baseUrl' has been removed. Please remove it from your configuration."

- component: [typescript]
  since: '7.0'
  error: 'typescript-eslint does not support TS 7|does not expose the JavaScript compiler API|Cannot read properties of undefined \(reading ''fileExists''\)|\bts\.createSourceFile is not a function'
  reason: TypeScript 7.0 is a native program and lacks the JavaScript compiler API that other tools call.
  fix: Install TypeScript 6 for those tools.
  link: https://devblogs.microsoft.com/typescript/announcing-typescript-7-0/
  sample: "Error: typescript-eslint does not support TS 7.0."

- component: [eslint]
  since: '9'
  error: 'ESLint couldn''t find an eslint\.config|Error: Could not find config file\.|Invalid option ''--(ext|ignore-path|rulesdir)''|Unknown options: .*useEslintrc'
  reason: ESLint 9 reads eslint.config.js by default and drops the options of the old format.
  fix: Migrate the configuration, or set ESLINT_USE_FLAT_CONFIG=false.
  link: https://eslint.org/docs/latest/use/migrate-to-9.0.0
  sample: "Oops! Something went wrong! :(\n\nESLint: 9.0.0\n\nError: Could not find config file."

- component: [eslint]
  since: '9'
  error: '\.(getScope|getAncestors|getDeclaredVariables|markVariableAsUsed) is not a function'
  reason: ESLint 9 removes methods of the rule context that older plugins call.
  fix: Update the plugin, or wrap it with @eslint/compat.
  link: https://eslint.org/docs/latest/use/migrate-to-9.0.0
  sample: "TypeError: context.getScope is not a function"

- component: [eslint]
  since: '10'
  error: 'Error while loading rule .*\.(getFilename|getSourceCode|getCwd|getPhysicalFilename) is not a function'
  reason: ESLint 10 removes more methods of the rule context that older plugins call.
  fix: Update the plugin, or stay on ESLint 9.
  link: https://eslint.org/docs/latest/use/migrate-to-10.0.0
  sample: "TypeError: Error while loading rule 'demo/names': context.getFilename is not a function"

- component: [webpack]
  since: '5'
  error: 'webpack < 5 used to include polyfills|Can''t resolve ''(crypto|stream|buffer|path|os|http|https|zlib|assert|url|util)'''
  reason: From version 5, webpack does not supply browser versions of the Node.js core modules.
  fix: Add the module to resolve.fallback.
  link: https://webpack.js.org/migrate/5/
  sample: "ERROR in ./src/index.js 1:0-15\nModule not found: Error: Can't resolve 'path' in '/app/src'\n\nBREAKING CHANGE: webpack < 5 used to include polyfills for node.js core modules by default."

- component: [tailwindcss]
  since: '4'
  error: 'trying to use `tailwindcss` directly as a PostCSS plugin'
  reason: Tailwind CSS 4 moves its PostCSS plugin to a separate package.
  fix: Install @tailwindcss/postcss and use it in the PostCSS configuration.
  link: https://tailwindcss.com/docs/upgrade-guide
  sample: "Error: It looks like you're trying to use `tailwindcss` directly as a PostCSS plugin."

- component: [chalk]
  since: '5'
  error: 'require\(\) of ES Module \S*[/\\]chalk[/\\]|\bchalk\.(red|green|yellow|blue|cyan|magenta|gray|white|bold|dim) is not a function'
  reason: Chalk 5 is published only as an ES module.
  fix: Load it with import, or stay on Chalk 4.
  link: https://github.com/chalk/chalk/releases/tag/v5.0.0
  sample: "Error [ERR_REQUIRE_ESM]: require() of ES Module /app/node_modules/chalk/source/index.js from /app/cli.js not supported."

- component: [express]
  since: '5'
  error: 'Missing parameter name at (index )?\d+'
  reason: Express 5 requires each wildcard in a route to have a name.
  fix: Write /*splat in place of a bare asterisk.
  link: https://expressjs.com/en/guide/migrating-5.html
  sample: "TypeError: Missing parameter name at index 1: *"

- component: [prettier]
  since: '3'
  error: '(resolveConfig|resolveConfigFile|getFileInfo)\.sync is not a function'
  reason: Prettier 3 has only asynchronous functions.
  fix: Update the plugin that calls it, such as eslint-plugin-prettier.
  link: https://prettier.io/blog/2023/07/05/3.0.0
  sample: "TypeError: prettier.resolveConfig.sync is not a function"

- component: [jest]
  since: '28'
  error: 'Test environment jest-environment-jsdom cannot be found'
  reason: Jest 28 no longer includes the jsdom environment.
  fix: Install jest-environment-jsdom.
  link: https://jestjs.io/blog/2022/04/25/jest-28
  sample: "● Validation Error:\n\n  Test environment jest-environment-jsdom cannot be found. Make sure the testEnvironment configuration option points to an existing node module."

- component: [jest]
  since: '30'
  error: '\.(toBeCalled(With|Times)?|lastCalledWith|nthCalledWith|toReturn(With|Times)?|toThrowError) is not a function|Option "testPathPattern" was replaced'
  reason: Jest 30 removes the aliases of its matchers and renames --testPathPattern.
  fix: Use the full names, such as toHaveBeenCalled, and --testPathPatterns.
  link: https://jestjs.io/docs/upgrading-to-jest30
  sample: "TypeError: expect(...).toBeCalled is not a function"

- component: [react, react-dom]
  since: '19'
  error: 'findDOMNode\)? is not a function|\(reading ''ReactCurrent(Owner|Dispatcher|BatchConfig)''\)'
  reason: React 19 removes findDOMNode and renames internals that older libraries read.
  fix: Update the library, or stay on React 18.
  link: https://react.dev/blog/2024/04/25/react-19-upgrade-guide
  sample: "TypeError: Cannot read properties of undefined (reading 'ReactCurrentOwner')"
