- component: [python]
  since: '3.9'
  error: 'cannot import name ''gcd'' from ''fractions''|module ''fractions'' has no attribute ''gcd''|module ''base64'' has no attribute ''(en|de)codestring''|Element'' object has no attribute ''get(children|iterator)''|has no attribute ''isAlive'''
  reason: Python 3.9 removes old aliases in fractions, base64, ElementTree and threading.
  fix: Use math.gcd, encodebytes, decodebytes, iter or is_alive.
  link: https://docs.python.org/3/whatsnew/3.9.html
  sample: "AttributeError: 'Thread' object has no attribute 'isAlive'"

- component: [python]
  since: '3.10'
  error: 'module ''collections'' has no attribute ''(Mutable)?(Mapping|Sequence|Set|Iterable|Iterator|Callable|Hashable|Sized|Container)''|cannot import name ''(Mutable)?(Mapping|Sequence|Set|Iterable|Iterator|Callable|Hashable|Sized|Container)'' from ''collections'''
  reason: Python 3.10 removes the aliases of the abstract base classes from collections.
  fix: Import them from collections.abc.
  link: https://docs.python.org/3/whatsnew/3.10.html
  sample: "AttributeError: module 'collections' has no attribute 'Mapping'"

- component: [python]
  since: '3.10'
  error: 'PY_SSIZE_T_CLEAN macro must be defined'
  reason: Python 3.10 to 3.12 require PY_SSIZE_T_CLEAN in extensions that parse arguments with their lengths.
  fix: Define it before including Python.h and keep lengths in Py_ssize_t.
  link: https://docs.python.org/3/whatsnew/3.10.html
  sample: "SystemError: PY_SSIZE_T_CLEAN macro must be defined for '#' formats"

- component: [python]
  since: '3.10'
  error: 'got an unexpected keyword argument ''loop''|the \*loop\* parameter was removed'
  reason: Python 3.10 removes the loop parameter from most of asyncio.
  fix: Stop passing it.
  link: https://docs.python.org/3/whatsnew/3.10.html
  sample: "TypeError: sleep() got an unexpected keyword argument 'loop'"

- component: [python]
  since: '3.11'
  error: 'longintrepr\.h(: No such file|'' file not found)'
  reason: Python 3.11 moves longintrepr.h, which code from older versions of Cython includes.
  fix: Regenerate the C files with a current Cython, or update the package.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "fast.c:196:12: fatal error: longintrepr.h: No such file or directory"

- component: [python]
  since: '3.11'
  error: 'incomplete (typedef|type) ''(PyFrameObject|struct _frame)''|_err_stackitem''\}? has no member named ''exc_(type|traceback)'''
  reason: Python 3.11 hides the fields of frames and changes those of the exception state.
  fix: Regenerate the bindings with a current Cython or pybind11, or use the accessor functions.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "fast.c:440:37: error: invalid use of incomplete typedef 'PyFrameObject' {aka 'struct _frame'}"

- component: [python]
  since: '3.11'
  error: 'module ''inspect'' has no attribute ''(getargspec|formatargspec|ArgSpec)''|cannot import name ''(getargspec|formatargspec|ArgSpec)'' from ''inspect'''
  reason: Python 3.11 removes inspect.getargspec and inspect.formatargspec.
  fix: Use inspect.signature or inspect.getfullargspec.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "AttributeError: module 'inspect' has no attribute 'getargspec'"

- component: [python]
  since: '3.11'
  error: 'invalid mode: ''(r?Ub?|rbU|Ur)'''
  reason: Python 3.11 removes the U mode of open.
  fix: Remove U from the mode.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "ValueError: invalid mode: 'rU'"

- component: [python]
  since: '3.11'
  error: 'module ''asyncio'' has no attribute ''coroutine''|cannot import name ''coroutine'' from ''asyncio'''
  reason: Python 3.11 removes the asyncio.coroutine decorator.
  fix: Use async def.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "AttributeError: module 'asyncio' has no attribute 'coroutine'"

- component: [python]
  since: '3.11'
  error: 'global flags not at the start of the expression'
  reason: Python 3.11 accepts inline flags only at the start of a regular expression.
  fix: Move the flags to the start.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "re.error: global flags not at the start of the expression at position 4"

- component: [python]
  since: '3.11'
  error: 'mutable default <class ''\w+\.\S+''> for field'
  reason: Python 3.11 rejects any unhashable default in a dataclass, not only a list, dict or set.
  fix: Use field(default_factory=...), or update the package.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "ValueError: mutable default <class 'demo.Options'> for field options is not allowed: use default_factory"

- component: [python]
  since: '3.11'
  error: 'Population must be a sequence\. +For dicts or sets'
  reason: From Python 3.11, random.sample does not accept a set.
  fix: Pass a sorted list.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "TypeError: Population must be a sequence.  For dicts or sets, use sorted(d)."

- component: [python]
  since: '3.12'
  error: 'No module named ''distutils'''
  reason: Python 3.12 removes distutils.
  fix: Install setuptools, which supplies a copy, or port to sysconfig and packaging.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "ModuleNotFoundError: No module named 'distutils'"

- component: [python]
  since: '3.12'
  error: 'No module named ''imp'''
  reason: Python 3.12 removes the imp module.
  fix: Use importlib.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "ModuleNotFoundError: No module named 'imp'"

- component: [python]
  since: '3.12'
  error: 'No module named ''(asyncore|asynchat|smtpd)'''
  reason: Python 3.12 removes asyncore, asynchat and smtpd.
  fix: Port to asyncio, or install pyasyncore, pyasynchat or aiosmtpd.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "ModuleNotFoundError: No module named 'asyncore'"

- component: [python]
  since: '3.12'
  error: 'module ''pkgutil'' has no attribute ''Imp(Importer|Loader)''|''(FileFinder|zipimporter)'' object has no attribute ''find_(module|loader)'''
  reason: Python 3.12 removes import interfaces that older versions of setuptools and pip rely on.
  fix: Update setuptools and pip, and use find_spec in your own code.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "AttributeError: module 'pkgutil' has no attribute 'ImpImporter'"

- component: [python]
  since: '3.12'
  error: '(has no attribute|cannot import name) ''SafeConfigParser''|ConfigParser'' object has no attribute ''readfp'''
  reason: Python 3.12 removes SafeConfigParser and readfp.
  fix: Use ConfigParser and read_file, or update the bundled versioneer.py.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "AttributeError: module 'configparser' has no attribute 'SafeConfigParser'"

- component: [python]
  since: '3.12'
  error: 'has no attribute ''(assert(Not)?(Almost)?Equals|assert(Not)?RegexpMatches|assertRaisesRegexp|assertDictContainsSubset|assert_|failUnless\w*|failIf\w*)'''
  reason: Python 3.12 removes the old aliases of the unittest assertions.
  fix: Use the current names, such as assertEqual and assertRaisesRegex.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "AttributeError: 'ParserTest' object has no attribute 'assertEquals'"

- component: [python]
  since: '3.12'
  error: 'module ''ssl'' has no attribute ''(wrap_socket|match_hostname)''|cannot import name ''(wrap_socket|match_hostname)'' from ''ssl'''
  reason: Python 3.12 removes ssl.wrap_socket and ssl.match_hostname.
  fix: Use SSLContext.wrap_socket.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "AttributeError: module 'ssl' has no attribute 'wrap_socket'"

- component: [python]
  since: '3.12'
  error: '''(called_\w+|not_called|has_calls|any_call)'' is not a valid assertion'
  reason: From Python 3.12, mocks reject assertion names that lack the assert_ prefix.
  fix: Add the prefix, as in assert_called_once_with.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "AttributeError: 'called_once_with' is not a valid assertion. Use a spec for the mock if 'called_once_with' is meant to be an attribute."

- component: [python]
  since: '3.12'
  error: 'No module named ''(setuptools|pkg_resources)'''
  generic: true
  reason: From Python 3.12, new virtual environments do not contain setuptools.
  fix: Install setuptools, or declare it as a dependency.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "ModuleNotFoundError: No module named 'setuptools'"

- component: [python]
  since: '3.12'
  error: 'no member named ''(ob_digit|curexc_(type|value|traceback))'''
  reason: Python 3.12 changes the layout of integers and of the thread state.
  fix: Regenerate the C files with a current Cython, or update the package.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "fast.c:5120:38: error: 'PyLongObject' {aka 'struct _longobject'} has no member named 'ob_digit'"

- component: [python]
  since: '3.12'
  error: '(error: .*''|undefined symbol: )PyUnicode_(AS_UNICODE|AsUnicode|FromUnicode|GET_SIZE|GetSize)\b'
  reason: Python 3.12 removes the Py_UNICODE functions from the C API.
  fix: Use PyUnicode_AsUTF8, PyUnicode_AsWideCharString or PyUnicode_GET_LENGTH.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "text.c:61:20: error: implicit declaration of function 'PyUnicode_AS_UNICODE' [-Wimplicit-function-declaration]"

- component: [python]
  since: '3.12'
  error: 'DeprecationWarning: datetime\.datetime\.utc(now|fromtimestamp)\(\) is deprecated'
  generic: true
  reason: Python 3.12 deprecates utcnow and utcfromtimestamp, which fails tests that treat warnings as errors.
  fix: Use datetime.now or datetime.fromtimestamp with timezone.utc.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "DeprecationWarning: datetime.datetime.utcnow() is deprecated and scheduled for removal in a future version."

- component: [python]
  since: '3.12'
  error: '''EntryPoints'' object has no attribute ''(get|items|values)'''
  reason: From Python 3.12, importlib.metadata.entry_points does not return a dictionary.
  fix: Call entry_points(group=...), or update the package that calls it.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "AttributeError: 'EntryPoints' object has no attribute 'get'"

- component: [python]
  since: '3.12.4'
  error: '_evaluate\(\) missing 1 required keyword-only argument: ''recursive_guard'''
  reason: Python 3.12.4 changes the signature of ForwardRef._evaluate, a private method that Pydantic 1 calls.
  fix: Update Pydantic, or the package that calls it.
  sample: "TypeError: ForwardRef._evaluate() missing 1 required keyword-only argument: 'recursive_guard'"

- component: [python]
  since: '3.13'
  error: 'No module named ''(aifc|audioop|cgi|cgitb|chunk|crypt|imghdr|mailcap|msilib|nis|nntplib|ossaudiodev|pipes|sndhdr|spwd|sunau|telnetlib|uu|xdrlib)'''
  reason: Python 3.13 removes the modules listed in PEP 594.
  fix: Port the code, or install a replacement package such as legacy-cgi or audioop-lts.
  link: https://docs.python.org/3/whatsnew/3.13.html
  sample: "ModuleNotFoundError: No module named 'cgi'"

- component: [python]
  since: '3.13'
  error: 'No module named ''lib2to3'''
  reason: Python 3.13 removes lib2to3.
  fix: Drop the conversion step, or use another parser such as LibCST.
  link: https://docs.python.org/3/whatsnew/3.13.html
  sample: "ModuleNotFoundError: No module named 'lib2to3'"

- component: [python]
  since: '3.13'
  error: 'module ''unittest'' has no attribute ''(makeSuite|findTestCases|getTestCaseNames)''|cannot import name ''(makeSuite|findTestCases)'' from ''unittest'''
  reason: Python 3.13 removes makeSuite, findTestCases and getTestCaseNames.
  fix: Use the methods of unittest.TestLoader.
  link: https://docs.python.org/3/whatsnew/3.13.html
  sample: "AttributeError: module 'unittest' has no attribute 'makeSuite'"

- component: [python]
  since: '3.13'
  error: 'too few arguments to function ''(int )?_PyLong_AsByteArray|error: .*''(_PyInterpreterState_Get|_PyGen_SetStopIterationValue)'''
  reason: Python 3.13 changes or removes private C functions that generated code calls.
  fix: Regenerate the C files with a current Cython, or update the package.
  link: https://docs.python.org/3/whatsnew/3.13.html
  sample: "fast.c:8211:27: error: too few arguments to function '_PyLong_AsByteArray'"

- component: [python]
  since: '3.13'
  error: '(error: .*''|undefined symbol: )(PyEval_Call(Object|Function|Method)|PyObject_As(Char|Read|Write)Buffer)'
  reason: Python 3.13 removes the PyEval_Call functions and the old buffer protocol from its headers.
  fix: Use the PyObject_Call functions and PyObject_GetBuffer.
  link: https://docs.python.org/3/whatsnew/3.13.html
  sample: "hook.c:73:14: error: implicit declaration of function 'PyEval_CallObject' [-Wimplicit-function-declaration]"

- component: [python]
  since: '3.13'
  error: 'version \(3\.13\) is newer than PyO3''s maximum'
  reason: The package uses a version of PyO3 that predates Python 3.13.
  fix: Update the package or its PyO3, or use an earlier Python.
  link: https://pyo3.rs/main/changelog.html
  sample: "error: the configured Python interpreter version (3.13) is newer than PyO3's maximum supported version (3.12)"

- component: [python]
  since: '3.13'
  error: 'No module named ''typing\.(io|re)'''
  reason: Python 3.13 removes typing.io and typing.re.
  fix: Import the names from typing.
  link: https://docs.python.org/3/whatsnew/3.13.html
  sample: "ModuleNotFoundError: No module named 'typing.io'; 'typing' is not a package"

- component: [python]
  since: '3.13'
  error: 'module ''logging'' has no attribute ''_(acquire|release)Lock'''
  reason: Python 3.13 removes the private lock functions of logging.
  fix: Update the package that calls them.
  sample: "AttributeError: module 'logging' has no attribute '_acquireLock'"

- component: [python]
  since: '3.14'
  error: 'version \(3\.14\) is newer than PyO3''s maximum'
  reason: The package uses a version of PyO3 that predates Python 3.14.
  fix: Update the package or its PyO3, or use an earlier Python.
  link: https://pyo3.rs/main/changelog.html
  sample: "error: the configured Python interpreter version (3.14) is newer than PyO3's maximum supported version (3.13)"

- component: [python]
  since: '3.14'
  error: 'module ''ast'' has no attribute ''(Str|Num|Bytes|NameConstant|Ellipsis)''|cannot import name ''(Str|Num|Bytes|NameConstant|Ellipsis)'' from ''ast''|''Constant'' object has no attribute ''[sn]'''
  reason: Python 3.14 removes the old node classes for constants from ast.
  fix: Use ast.Constant and its value attribute.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "AttributeError: module 'ast' has no attribute 'Str'"

- component: [python]
  since: '3.14'
  error: 'module ''pkgutil'' has no attribute ''(find|get)_loader''|cannot import name ''(find|get)_loader'' from ''pkgutil'''
  reason: Python 3.14 removes pkgutil.find_loader and pkgutil.get_loader.
  fix: Use importlib.util.find_spec.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "AttributeError: module 'pkgutil' has no attribute 'find_loader'"

- component: [python]
  since: '3.14'
  error: 'There is no current event loop in thread ''MainThread'''
  reason: From Python 3.14, asyncio.get_event_loop no longer creates a loop.
  fix: Use asyncio.run or asyncio.new_event_loop.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "RuntimeError: There is no current event loop in thread 'MainThread'."

- component: [python]
  since: '3.14'
  error: '(has no attribute|cannot import name) ''([gs]et_child_watcher|(Abstract|Safe|Fast|Threaded|Pidfd)ChildWatcher)'''
  reason: Python 3.14 removes the child watchers from asyncio.
  fix: Remove the code that sets them up.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "AttributeError: module 'asyncio' has no attribute 'get_child_watcher'"

- component: [python]
  since: '3.14'
  error: '(has no attribute|cannot import name) ''(Fancy)?URLopener'''
  reason: Python 3.14 removes URLopener and FancyURLopener.
  fix: Use urllib.request.urlopen.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "ImportError: cannot import name 'FancyURLopener' from 'urllib.request'"

- component: [python]
  since: '3.14'
  error: 'ValueError: badly formed help string'
  reason: From Python 3.14, argparse checks help strings as soon as an argument is added.
  fix: Double each literal percent sign in the help string.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "ValueError: badly formed help string"

- component: [python]
  since: '3.14'
  error: 'cannot import name ''Traversable(Resources)?'' from ''importlib\.abc''|module ''importlib\.abc'' has no attribute ''Traversable(Resources)?'''
  reason: Python 3.14 removes the resource classes from importlib.abc.
  fix: Import them from importlib.resources.abc.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "ImportError: cannot import name 'Traversable' from 'importlib.abc'"

- component: [python]
  since: '3.14'
  error: 'PicklingError: Can''t pickle (local object <|<function <lambda>)'
  generic: true
  reason: From Python 3.14, multiprocessing on Linux starts processes with forkserver, which pickles their target and arguments.
  fix: Define the target at module level, or call multiprocessing.get_context("fork").
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "_pickle.PicklingError: Can't pickle local object <function main.<locals>.run at 0x7f21127db3d0>"

- component: [python]
  since: '3.14'
  error: 'object has no attribute ''__annotations__''\. Did you mean.*__annotate_func__'
  reason: From Python 3.14, an instance does not expose the __annotations__ of its class.
  fix: Call annotationlib.get_annotations on the class.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "AttributeError: 'Options' object has no attribute '__annotations__'. Did you mean: '__annotate_func__'?"

- component: [python]
  since: '3.14'
  error: 'TypeError: NotImplemented should not be used in a boolean context'
  reason: Python 3.14 rejects NotImplemented as a condition.
  fix: Compare the result with `is NotImplemented`.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "TypeError: NotImplemented should not be used in a boolean context"

- component: [python]
  since: '3.14'
  error: 'ValueError: argument groups cannot be nested|BooleanOptionalAction\.__init__\(\) got an unexpected keyword argument ''(type|choices|metavar)'''
  reason: Python 3.14 removes nested argument groups and the unused parameters of BooleanOptionalAction from argparse.
  fix: Add each group to the parser, and omit type, choices and metavar.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "ValueError: argument groups cannot be nested"

- component: [python]
  since: '3.14'
  error: 'cannot pickle ''itertools\.\w+'' object'
  reason: From Python 3.14, the iterators of itertools cannot be copied or pickled.
  fix: Store the values or a counter instead of the iterator.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "TypeError: cannot pickle 'itertools.count' object"

- component: [python]
  since: '3.14'
  error: 'module ''sqlite3(\.dbapi2)?'' has no attribute ''version(_info)?'''
  reason: Python 3.14 removes sqlite3.version and sqlite3.version_info.
  fix: Use sqlite3.sqlite_version for the version of the library.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "AttributeError: module 'sqlite3' has no attribute 'version'"

- component: [python]
  since: '3.14'
  error: 'DeprecationWarning: ''asyncio\.iscoroutinefunction'' is deprecated'
  generic: true
  reason: Python 3.14 deprecates asyncio.iscoroutinefunction, which fails tests that treat warnings as errors.
  fix: Use inspect.iscoroutinefunction.
  link: https://docs.python.org/3/whatsnew/3.14.html
  sample: "DeprecationWarning: 'asyncio.iscoroutinefunction' is deprecated and slated for removal in Python 3.16; use inspect.iscoroutinefunction() instead"

- component: [python]
  since: '3.15'
  error: 'No module named ''sre_(parse|compile|constants)'''
  reason: Python 3.15 removes sre_parse, sre_compile and sre_constants.
  fix: Use the public interface of re, or update the package.
  link: https://docs.python.org/3/whatsnew/3.15.html
  sample: "ModuleNotFoundError: No module named 'sre_parse'"

- component: [python]
  since: '3.15'
  error: '(Loader|zipimporter)'' (object )?has no attribute ''load_module'''
  reason: Python 3.15 removes the load_module method of loaders.
  fix: Use importlib.util.module_from_spec and exec_module.
  link: https://docs.python.org/3/whatsnew/3.15.html
  sample: "AttributeError: 'SourceFileLoader' object has no attribute 'load_module'"

- component: [python]
  since: '3.15'
  error: '(has no attribute|cannot import name) ''(no_type_check_decorator|CGIHTTPRequestHandler|co_lnotab|glob[01]|java_ver)''|Path'' object has no attribute ''is_reserved'''
  reason: Python 3.15 removes this deprecated part of the standard library.
  fix: Use the replacement in the release notes, or update the package.
  link: https://docs.python.org/3/whatsnew/3.15.html
  sample: "ImportError: cannot import name 'no_type_check_decorator' from 'typing'"

- component: [python]
  since: '3.15'
  error: 'Day of month directive ''%d'' may not be used without a year directive'
  reason: From Python 3.15, strptime rejects a format that has a day of the month and no year.
  fix: Add a year to the format and the input.
  link: https://docs.python.org/3/whatsnew/3.15.html
  sample: "ValueError: Day of month directive '%d' may not be used without a year directive."

- component: [python]
  since: '3.15'
  error: 'error: .*''(PyWeakref_GetObject|PyImport_ImportModuleNoBlock)'''
  reason: Python 3.15 removes PyWeakref_GetObject and PyImport_ImportModuleNoBlock from its headers.
  fix: Use PyWeakref_GetRef and PyImport_ImportModule.
  link: https://docs.python.org/3/whatsnew/3.15.html
  sample: "cache.c:31:14: error: implicit declaration of function 'PyWeakref_GetObject'; did you mean 'PyWeakref_GetRef'? [-Werror=implicit-function-declaration]"

- component: [python]
  since: '3.15'
  error: 'version \(3\.15\) is newer than PyO3''s maximum'
  reason: The package uses a version of PyO3 that predates Python 3.15.
  fix: Update the package or its PyO3, or use an earlier Python.
  link: https://pyo3.rs/main/changelog.html
  sample: "error: the configured Python version (3.15) is newer than PyO3's maximum supported version (3.14)"

- component: [python]
  since: '3.9'
  direction: down
  error: 'TypeError: ''type'' object is not subscriptable'
  reason: Built-in types such as list and dict can be subscripted only from Python 3.9.
  fix: Use Python 3.9 or later, or the aliases in typing.
  link: https://docs.python.org/3/whatsnew/3.9.html
  sample: "TypeError: 'type' object is not subscriptable"

- component: [python]
  since: '3.10'
  direction: down
  error: 'unsupported operand type\(s\) for \|: ''(type|types\.GenericAlias|_GenericAlias|ABCMeta)'' and'
  reason: Unions of types can be written with a vertical bar only from Python 3.10.
  fix: Use Python 3.10 or later, or typing.Union.
  link: https://docs.python.org/3/whatsnew/3.10.html
  sample: "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"

- component: [python]
  since: '3.10'
  direction: down
  error: 'cannot import name ''(TypeAlias|ParamSpec|TypeGuard|Concatenate)'' from ''typing''|dataclass\(\) got an unexpected keyword argument ''(slots|kw_only)''|zip\(\) takes no keyword arguments'
  reason: This name or parameter was added in Python 3.10.
  fix: Use Python 3.10 or later, or a backport such as typing_extensions.
  link: https://docs.python.org/3/whatsnew/3.10.html
  sample: "ImportError: cannot import name 'TypeAlias' from 'typing'"

- component: [python]
  since: '3.11'
  direction: down
  error: 'No module named ''tomllib'''
  reason: The tomllib module was added in Python 3.11.
  fix: Use Python 3.11 or later, or tomli.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "ModuleNotFoundError: No module named 'tomllib'"

- component: [python]
  since: '3.11'
  direction: down
  error: 'cannot import name (''(Self|Never|NotRequired|Required|LiteralString|Unpack|assert_never)'' from ''typing''|''UTC'' from ''datetime''|''StrEnum'' from ''enum'')'
  reason: This name was added in Python 3.11.
  fix: Use Python 3.11 or later, or a backport such as typing_extensions.
  link: https://docs.python.org/3/whatsnew/3.11.html
  sample: "ImportError: cannot import name 'Self' from 'typing'"

- component: [python]
  since: '3.12'
  direction: down
  error: 'cannot import name (''override'' from ''typing''|''batched'' from ''itertools'')'
  reason: This name was added in Python 3.12.
  fix: Use Python 3.12 or later, or a backport such as typing_extensions.
  link: https://docs.python.org/3/whatsnew/3.12.html
  sample: "ImportError: cannot import name 'override' from 'typing'"

- component: [python]
  since: '3.13'
  direction: down
  error: 'cannot import name (''(TypeIs|ReadOnly)'' from ''typing''|''deprecated'' from ''warnings'')'
  reason: This name was added in Python 3.13.
  fix: Use Python 3.13 or later, or typing_extensions.
  link: https://docs.python.org/3/whatsnew/3.13.html
  sample: "ImportError: cannot import name 'TypeIs' from 'typing'"
