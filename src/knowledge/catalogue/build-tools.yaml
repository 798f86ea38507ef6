- component: [cmake]
  since: '4.0'
  error: 'Compatibility with CMake < 3\.5 has been removed'
  reason: CMake 4 refuses projects that ask for the behaviour of versions before 3.5.
  fix: Raise cmake_minimum_required, or pass -DCMAKE_POLICY_VERSION_MINIMUM=3.5.
  link: https://cmake.org/cmake/help/latest/release/4.0.html
  sample: "CMake Error at CMakeLists.txt:1 (cmake_minimum_required):\n  Compatibility with CMake < 3.5 has been removed from CMake."

- component: [cmake]
  since: '4.0'
  error: 'Policy CMP\d+ may not be set to OLD behavior'
  reason: CMake 4 has dropped the old behavior of the policies introduced before 3.5.
  fix: Remove the cmake_policy call and port the project to the new behavior.
  link: https://cmake.org/cmake/help/latest/release/4.0.html
  sample: "CMake Error at CMakeLists.txt:2 (cmake_policy):\n  Policy CMP0026 may not be set to OLD behavior because this version of CMake"

- component: [meson]
  since: '0.60'
  error: 'ERROR: Unknown options?: "'
  reason: Meson 0.60 rejects unknown options, which earlier versions only warned about.
  fix: Remove or rename the option.
  link: https://mesonbuild.com/Release-notes-for-0-60-0.html
  sample: "meson.build:1:0: ERROR: Unknown options: \"with_docs\""

- component: [meson]
  since: '0.61'
  error: 'ERROR: Function does not take positional arguments'
  reason: Meson 0.61 rejects the positional argument that i18n.merge_file used to ignore.
  fix: Remove the argument.
  link: https://github.com/mesonbuild/meson/issues/9441
  sample: "data/meson.build:3:5: ERROR: Function does not take positional arguments."

- component: [autoconf]
  since: '2.70'
  error: 'cannot find required auxiliary files'
  reason: Scripts made by Autoconf 2.70 check for every auxiliary file that they need, including config.guess and config.sub.
  fix: Run autoreconf --install.
  link: https://git.savannah.gnu.org/cgit/autoconf.git/tree/NEWS
  sample: "configure: error: cannot find required auxiliary files: config.guess config.sub"

- component: [automake]
  since: '1.16'
  error: '(aclocal|automake)-1\.15(''? is missing|: (command )?not found)'
  reason: The shipped makefiles call Automake 1.15 by name, and a later version has replaced it.
  fix: Run autoreconf -fi before configuring.
  link: https://www.gnu.org/software/automake/manual/html_node/maintainer_002dmode.html
  sample: "./missing: 81: aclocal-1.15: not found\nWARNING: 'aclocal-1.15' is missing on your system."

- component: [automake]
  since: '1.17'
  error: '(aclocal|automake)-1\.16(''? is missing|: (command )?not found)'
  reason: The shipped makefiles call Automake 1.16 by name, and a later version has replaced it.
  fix: Run autoreconf -fi before configuring.
  link: https://www.gnu.org/software/automake/manual/html_node/maintainer_002dmode.html
  sample: "./missing: line 81: aclocal-1.16: command not found"

- component: [automake]
  since: '1.18'
  error: '(aclocal|automake)-1\.17(''? is missing|: (command )?not found)'
  reason: The shipped makefiles call Automake 1.17 by name, and a later version has replaced it.
  fix: Run autoreconf -fi before configuring.
  link: https://www.gnu.org/software/automake/manual/html_node/maintainer_002dmode.html
  sample: "./missing: line 85: aclocal-1.17: command not found"

- component: [gettext]
  since: '0.24.1'
  error: '((possibly undefined|undefined or overquoted) macro: |macro '')(AM_GNU_GETTEXT|AM_ICONV|AM_NLS|AM_PO_SUBDIRS|AC_LIB_PREPARE_PREFIX)'
  reason: From gettext 0.24.1, its m4 macros are installed outside the search path of aclocal.
  fix: Run autopoint, or add /usr/share/gettext/m4 to ACLOCAL_PATH.
  sample: "configure.ac:76: error: possibly undefined macro: AM_ICONV"

- component: [make]
  since: '4.4'
  error: 'invalid --jobserver-auth .*''fifo:'
  reason: The jobserver of GNU Make 4.4 uses a named pipe, which an older sub-make cannot use.
  fix: Use one version of make throughout, or pass --jobserver-style=pipe.
  link: https://git.savannah.gnu.org/cgit/make.git/tree/NEWS
  sample: "make[1]: *** internal error: invalid --jobserver-auth string 'fifo:/tmp/GMfifo412'.  Stop."

- component: [swig]
  since: '4.3'
  error: 'too few arguments to function ''[^'']*SWIG_(Python|Ruby)_AppendOutput'
  reason: SWIG 4.3 adds a parameter to its language-specific AppendOutput functions.
  fix: Call SWIG_AppendOutput in the typemaps.
  link: https://www.swig.org/Release/CHANGES
  sample: "demo_wrap.c:3520:17: error: too few arguments to function 'SWIG_Python_AppendOutput'"

- component: [swig]
  since: '4.5'
  error: '_?wrap\.(c|cc|cpp|cxx):\d+:\d+: error: .*''(PyInt_\w+|PyString_\w+|SWIG_Python_str_\w+)'''
  reason: SWIG 4.5 removes its Python 2 compatibility macros, such as PyInt_FromLong and PyString_FromString.
  fix: Call the PyLong, PyUnicode or PyBytes functions in the typemaps.
  link: https://www.swig.org/Release/CHANGES
  sample: "demo_wrap.c:3245:15: error: implicit declaration of function 'PyInt_FromLong'; did you mean 'PyLong_FromLong'? [-Wimplicit-function-declaration]"
