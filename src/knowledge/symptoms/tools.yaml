# Messages that identify the tool that printed them. The fields are those of settings.yaml, and `names` are project
# names. `specific` is for linters, formatters and type checkers, whose new releases reject unchanged code.

- names: [binutils, lld, mold, linker, probe linker]
  strength: likely
  categories: [link]
  reason: '{name} is a linker, and linking failed.'

- names: [binutils]
  strength: likely
  pattern: '\bld: |\.[sS]:\d|Assembler messages'
  sample: 'a.s:3: Error: no such instruction'
  reason: '{name} provides the assembler or linker that printed the error.'

- names: [cmake]
  strength: specific
  pattern: '[Pp]olicy CMP\d|CMake .*cmake_\w+'
  sample: 'CMake Error at CMakeLists.txt:1 (cmake_minimum_required):'
  reason: '{name} printed the error, which is about its own version or policies.'

- names: [cmake]
  strength: likely
  pattern: 'CMake Error'
  sample: 'CMake Error at CMakeLists.txt:9 (add_library):'
  reason: '{name} printed the error.'

- names: [meson]
  strength: likely
  pattern: 'meson\.build:\d'
  sample: 'meson.build:4:0: ERROR: Unknown method "a"'
  reason: '{name} printed the error.'

- names: [autoconf]
  strength: likely
  pattern: 'configure(\.ac)?:'
  sample: 'configure: error: no usable a'
  reason: '{name} generates the script that printed the error.'

- names: [make]
  strength: likely
  pattern: 'akefile:.*Stop\.'
  sample: 'Makefile:3: *** missing separator.  Stop.'
  reason: '{name} printed the error.'

- names: [gradle]
  strength: likely
  pattern: 'What went wrong:|org\.gradle\.'
  sample: '* What went wrong:'
  reason: '{name} printed the error.'

- names: [cython]
  strength: likely
  pattern: '\.(pyx|pxd):\d'
  sample: 'a.pyx:3:4: Cannot assign type'
  reason: '{name} printed the error.'

- names: [typescript]
  strength: likely
  pattern: 'error TS\d'
  sample: 'a.ts(1,1): error TS2304: Cannot find name'
  reason: '{name} printed the error.'

- names: [mypy]
  strength: specific
  pattern: '\.pyi?:\d+(:\d+)?: error: '
  sample: 'a.py:3: error: Incompatible return value type  [return-value]'
  reason: '{name} is the type checker that failed.'

- names: [black]
  strength: specific
  pattern: 'would reformat |would be reformatted'
  sample: 'would reformat a.py'
  reason: '{name} is a formatter, and a formatting check failed.'

- names: [ruff]
  strength: specific
  pattern: 'Would reformat: |\.pyi?:\d+:\d+: [A-Z]+\d{3,4} |^[A-Z]+\d{3,4} (\[\*\] )?[A-Z`]'
  sample: 'a.py:1:8: F401 [*] `os` imported but unused'
  reason: '{name} is a linter and formatter, and the error has the format of its findings.'

- names: [pycodestyle]
  strength: specific
  pattern: '\.py:\d+:\d+: [EW]\d{3} '
  sample: 'a.py:1:80: E501 line too long'
  reason: '{name} is a linter, and the error has one of its codes.'

- names: [pyflakes]
  strength: specific
  pattern: '\.py:\d+:\d+: F\d{3} '
  sample: 'a.py:1:1: F401 ''os'' imported but unused'
  reason: '{name} is a linter, and the error has one of its codes.'

- names: [flake8]
  strength: likely
  pattern: '\.py:\d+:\d+: [A-Z]\d{3} '
  sample: 'a.py:1:80: E501 line too long'
  reason: '{name} is a linter, and the error has the format of its findings.'

- names: [pylint]
  strength: specific
  pattern: '\.py:\d+:\d+: [CRWEF]\d{4}: '
  sample: 'a.py:1:0: C0114: Missing module docstring'
  reason: '{name} is the linter that failed.'

- names: [isort]
  strength: specific
  pattern: 'Imports are incorrectly sorted'
  sample: 'ERROR: a.py Imports are incorrectly sorted and/or formatted.'
  reason: '{name} is the formatter whose check failed.'

- names: [prettier]
  strength: specific
  pattern: '^\[warn\] |prettier/prettier'
  sample: '[warn] src/a.js'
  reason: '{name} is a formatter, and the error has the format of its findings.'

- names: [eslint]
  strength: likely
  pattern: '\d+:\d+ +error  '
  sample: '1:7  error  ''a'' is assigned a value but never used  no-unused-vars'
  reason: '{name} is a linter, and the error has the format of its findings.'

- names: [rustc]
  strength: specific
  pattern: 'clippy::|^Diff in \S+\.rs'
  sample: '= note: `-D clippy::needless-return` implied by `-D warnings`'
  reason: The toolchain includes the linter or formatter that failed.

- names: [shellcheck]
  strength: specific
  pattern: '\bSC\d{4}\b'
  sample: '^-- SC2086 (info): Double quote to prevent globbing and word splitting.'
  reason: '{name} is the linter that failed.'
