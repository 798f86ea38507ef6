- component: [setuptools]
  since: '58.0.2'
  error: 'use_2to3 is invalid'
  reason: From version 58.0.2, setuptools rejects use_2to3, which version 58 no longer supports.
  fix: Update the package, or build it with setuptools below 58.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "error in demo setup command: use_2to3 is invalid."

- component: [setuptools]
  since: '61'
  error: 'Multiple top-level (packages|modules) discovered in a flat-layout'
  reason: Setuptools 61 discovers packages automatically and fails if it finds several.
  fix: List the packages or modules in the configuration.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "error: Multiple top-level packages discovered in a flat-layout: ['demo', 'data']."

- component: [setuptools]
  since: '66'
  error: '(pkg_resources|setuptools)\.\S*InvalidVersion: Invalid version'
  reason: Setuptools 66 rejects version numbers that do not follow PEP 440.
  fix: Correct the version, or use setuptools below 66.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "pkg_resources.extern.packaging.version.InvalidVersion: Invalid version: '1.0-local'"

- component: [setuptools]
  since: '67'
  error: '''(install_requires|extras_require|python_requires|tests_require)'' must be a (string|dictionary)'
  generic: true
  reason: Setuptools 67 rejects malformed version specifiers that earlier versions accepted.
  fix: Correct the specifier, or build with setuptools below 67.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "error in demo setup command: 'python_requires' must be a string containing valid version specifiers; Invalid specifier: '>=3.5.*'"

- component: [setuptools]
  since: '70'
  error: 'cannot import name ''packaging'' from ''pkg_resources'''
  reason: From setuptools 70, pkg_resources no longer exposes packaging.
  fix: Import packaging directly.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "ImportError: cannot import name 'packaging' from 'pkg_resources'"

- component: [setuptools]
  since: '71'
  error: 'unexpected keyword argument ''strip_trailing_zero'''
  reason: Setuptools 71 prefers the installed packaging to its own copy, and the installed one is too old.
  fix: Update packaging.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "TypeError: canonicalize_version() got an unexpected keyword argument 'strip_trailing_zero'"

- component: [setuptools]
  since: '71'
  error: 'No module named ''(setuptools|pkg_resources)\.(extern|_vendor)\b'
  reason: Setuptools 71 no longer exposes its bundled libraries through extern.
  fix: Depend on the library and import it directly.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "ModuleNotFoundError: No module named 'setuptools.extern'"

- component: [setuptools]
  since: '72'
  error: 'invalid command ''test''|No module named ''setuptools\.command\.test'''
  reason: Setuptools 72 removes the test command.
  fix: Run pytest or unittest directly, and avoid setuptools 72.0.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "error: invalid command 'test'"

- component: [setuptools]
  since: '74'
  error: 'No module named ''distutils\.msvc9?compiler'''
  reason: Setuptools 74 removes the old MSVC modules from its copy of distutils.
  fix: Drop the import, or use setuptools below 74.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "ModuleNotFoundError: No module named 'distutils.msvccompiler'"

- component: [setuptools]
  since: '77'
  error: 'License classifiers have been superseded by license expressions'
  reason: Setuptools 77 rejects license classifiers in a project that has a license expression.
  fix: Remove the classifiers.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "setuptools.errors.InvalidConfigError: License classifiers have been superseded by license expressions (see https://peps.python.org/pep-0639/). Please remove:"

- component: [setuptools]
  since: '78'
  error: 'Invalid (dash-separated|uppercase) key'
  reason: Setuptools 78.0.1 rejects keys in setup.cfg that have dashes or uppercase letters.
  fix: Write the key in lowercase with underscores, or use setuptools 78.0.2 or later.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "setuptools.errors.InvalidConfigError: Invalid dash-separated key 'description-file' in 'metadata' (setup.cfg), please use the underscore name 'description_file' instead."

- component: [setuptools]
  since: '80'
  error: 'No module named ''setuptools\.sandbox'''
  reason: Setuptools 80 removes setuptools.sandbox.
  fix: Remove the import, or use setuptools below 80.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "ModuleNotFoundError: No module named 'setuptools.sandbox'"

- component: [setuptools]
  since: '80.3'
  error: 'No module named ''setuptools\.package_index''|cannot import name ''\w+'' from ''setuptools\.command\.easy_install'''
  reason: Setuptools 80.3 removes package_index and most of easy_install.
  fix: Remove the import, or use setuptools below 80.3.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "ModuleNotFoundError: No module named 'setuptools.package_index'"

- component: [setuptools]
  since: '81'
  error: 'option --dry-run not recognized|(new_compiler|remove_tree|copy_file|copy_tree|mkpath|byte_compile|spawn)\(\) got an unexpected keyword argument ''dry_run'''
  reason: Setuptools 81 removes the dry-run option and its parameters.
  fix: Stop passing it, or use setuptools below 81.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "TypeError: new_compiler() got an unexpected keyword argument 'dry_run'"

- component: [setuptools]
  since: '82'
  error: 'No module named ''pkg_resources'''
  reason: Setuptools 82 removes pkg_resources.
  fix: Use importlib.metadata and importlib.resources, or setuptools below 82.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "ModuleNotFoundError: No module named 'pkg_resources'"

- component: [setuptools]
  since: '70.1'
  direction: down
  error: 'invalid command ''bdist_wheel'''
  reason: Setuptools builds wheels without the wheel package only from version 70.1.
  fix: Update setuptools, or install wheel.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "error: invalid command 'bdist_wheel'"

- component: [setuptools]
  since: '77'
  direction: down
  error: '`project\.license` must be valid exactly by one definition|invalid pyproject\.toml config: `project\.license`'
  reason: Setuptools accepts a license expression in pyproject.toml only from version 77.
  fix: Require setuptools 77 or later.
  link: https://setuptools.pypa.io/en/stable/history.html
  sample: "ValueError: invalid pyproject.toml config: `project.license`."

- component: [pip]
  since: '20.3'
  error: 'ResolutionImpossible'
  generic: true
  reason: The resolver of pip 20.3 rejects conflicting requirements that the old resolver installed.
  fix: Relax the conflicting requirements.
  link: https://pip.pypa.io/en/stable/news/
  sample: "ERROR: ResolutionImpossible: for help visit https://pip.pypa.io/en/latest/topics/dependency-resolution/"

- component: [pip]
  since: '23.0'
  error: 'error: externally-managed-environment'
  reason: From version 23.0, pip does not install into a Python that the system package manager owns.
  fix: Install into a virtual environment.
  link: https://pip.pypa.io/en/stable/news/
  sample: "error: externally-managed-environment"

- component: [pip]
  since: '23.1'
  error: 'no such option: --install-option'
  reason: The --install-option flag was removed in pip 23.1.
  fix: Use --config-settings.
  link: https://pip.pypa.io/en/stable/news/
  sample: "no such option: --install-option"

- component: [pip]
  since: '24.1'
  error: 'Please use pip<24\.1|Ignoring version \S+ of \S+ since it has invalid metadata'
  reason: From version 24.1, pip ignores releases whose versions or requirements are malformed.
  fix: Use a later release of the package, or pip below 24.1.
  link: https://pip.pypa.io/en/stable/news/
  sample: "WARNING: Ignoring version 1.2 of demo since it has invalid metadata:\nRequested demo from file:///app/demo-1.2-py3-none-any.whl has invalid metadata: .* suffix can only be used with `==` or `!=` operators\n    a (>=1.*)\n       ~~~~^\nPlease use pip<24.1 if you need to use this version.\nERROR: Could not find a version that satisfies the requirement demo (from versions: 1.2)\nERROR: No matching distribution found for demo"

- component: [pip]
  since: '25.3'
  error: 'no such option: --(no-use-pep517|global-option)'
  reason: The options for calling setup.py directly were removed in pip 25.3.
  fix: Drop the option, or use --config-settings.
  link: https://pip.pypa.io/en/stable/news/
  sample: "no such option: --no-use-pep517"

- component: [poetry-core, poetry]
  since: '2.0'
  direction: down
  error: 'The fields \[.*\] are required in package mode'
  reason: Poetry reads the project table of pyproject.toml only from version 2.0.
  fix: Use Poetry 2.0 or later.
  link: https://python-poetry.org/blog/announcing-poetry-2.0.0/
  sample: "RuntimeError: The Poetry configuration is invalid:\n  - The fields ['authors', 'description', 'name', 'version'] are required in package mode."

- component: [cython]
  since: '3.0'
  error: 'AttributeError: (.*has no attribute '')?cython_sources'
  reason: The build_ext of Cython 3 has no cython_sources, which PyYAML 5.4 and 6.0 call.
  fix: Use PyYAML 6.0.1 or later, or build with Cython below 3.
  link: https://cython.readthedocs.io/en/latest/src/changes.html
  sample: "AttributeError: 'build_ext' object has no attribute 'cython_sources'"

- component: [cython]
  since: '3.0'
  error: 'Cannot assign type ''[^'']*\bexcept\b[^'']*'' to '
  reason: From Cython 3, cdef functions propagate exceptions by default, so they are not assignable to a noexcept function pointer.
  fix: Mark the function noexcept.
  link: https://cython.readthedocs.io/en/latest/src/changes.html
  sample: "Error compiling Cython file:\n------------------------------------------------------------\n...\ncdef callback hook = f\n                     ^\n------------------------------------------------------------\n\nhooks.pyx:4:21: Cannot assign type 'void (int) except *' to 'callback'"

- component: [cython]
  since: '3.1'
  error: 'undeclared name not builtin: long\b|''cpython/int\.pxd'' not found'
  reason: Cython 3.1 drops the integer types of Python 2.
  fix: Use int and cpython.long, or build with Cython below 3.1.
  link: https://cython.readthedocs.io/en/latest/src/changes.html
  sample: "Error compiling Cython file:\n------------------------------------------------------------\n...\n    return isinstance(a, long)\n                         ^\n------------------------------------------------------------\n\nconvert.pyx:2:25: undeclared name not builtin: long"

- component: [numpy]
  since: '1.24'
  error: 'module ''numpy'' has no attribute ''(float|int|bool|object|str|complex|long|unicode|typeDict|warnings)''|cannot import name ''(float|int|bool|object|str|complex)'' from ''numpy'''
  reason: NumPy 1.24 removes old aliases such as np.float and np.int.
  fix: Use the built-in name, or a sized type such as np.float64.
  link: https://numpy.org/doc/stable/release/1.24.0-notes.html
  sample: "AttributeError: module 'numpy' has no attribute 'float'."

- component: [numpy]
  since: '1.24'
  error: 'The requested array has an inhomogeneous shape'
  reason: NumPy 1.24 rejects nested sequences of unequal length unless dtype is object.
  fix: Pass dtype=object.
  link: https://numpy.org/doc/stable/release/1.24.0-notes.html
  sample: "ValueError: setting an array element with a sequence. The requested array has an inhomogeneous shape after 1 dimensions."

- component: [numpy]
  since: '2.0'
  error: 'was removed in the NumPy 2\.0 release|(module ''numpy'' has no attribute|cannot import name) ''(NaN|Inf|Infinity|float_|unicode_|string_|product|cumproduct|alltrue|sometrue|round_|ComplexWarning|VisibleDeprecationWarning|AxisError|RankWarning)''($|\.| from ''numpy'')'
  reason: NumPy 2 removes many aliases from its main namespace.
  fix: Use the names in the migration guide, or NumPy below 2.
  link: https://numpy.org/doc/stable/release/2.0.0-notes.html
  sample: "AttributeError: `np.float_` was removed in the NumPy 2.0 release. Use `np.float64` instead."

- component: [numpy]
  since: '2.0'
  error: 'numpy\.dtype size changed, may indicate binary incompat|compiled using NumPy 1\.x cannot be run|_ARRAY_API not found'
  reason: Extensions built against NumPy 1 do not load with NumPy 2.
  fix: Update or rebuild the extension, or use NumPy below 2.
  link: https://numpy.org/doc/stable/release/2.0.0-notes.html
  sample: "ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject"

- component: [numpy]
  since: '2.0'
  error: 'Unable to avoid copy while creating an array'
  reason: In NumPy 2, copy=False raises an error if a copy is needed.
  fix: Use np.asarray.
  link: https://numpy.org/doc/stable/release/2.0.0-notes.html
  sample: "ValueError: Unable to avoid copy while creating an array as requested."

- component: [numpy]
  since: '2.0'
  error: 'OverflowError: Python integer -?\d+ out of bounds for u?int\d+'
  reason: NumPy 2 no longer widens or wraps when a Python integer does not fit the array's type.
  fix: Convert to a wide enough type first.
  link: https://numpy.org/doc/stable/release/2.0.0-notes.html
  sample: "OverflowError: Python integer 300 out of bounds for uint8"

- component: [numpy]
  since: '2.0'
  error: 'PyArray_Descr''.* has no member named ''(elsize|alignment|fields|names|subarray|f)''|no member named ''(elsize|alignment|fields|names|subarray|f)'' in ''(struct )?_PyArray_Descr'''
  reason: NumPy 2 hides these fields of PyArray_Descr.
  fix: Use accessors such as PyDataType_ELSIZE.
  link: https://numpy.org/doc/stable/release/2.0.0-notes.html
  sample: "array.c:104:34: error: 'PyArray_Descr' {aka 'struct _PyArray_Descr'} has no member named 'elsize'"

- component: [numpy]
  since: '2.3'
  error: 'The binary mode of fromstring is removed|''numpy\.ndarray'' object has no attribute ''tostring'''
  reason: NumPy 2.3 removes tostring and the binary mode of fromstring.
  fix: Use tobytes and frombuffer.
  link: https://numpy.org/doc/stable/release/2.3.0-notes.html
  sample: "ValueError: The binary mode of fromstring is removed, use frombuffer instead"

- component: [numpy]
  since: '2.4'
  error: 'module ''numpy'' has no attribute ''(trapz|in1d)''|cannot import name ''(trapz|in1d)'' from ''numpy'''
  reason: NumPy 2.4 removes trapz and in1d.
  fix: Use trapezoid and isin.
  link: https://numpy.org/doc/stable/release/2.4.0-notes.html
  sample: "AttributeError: module 'numpy' has no attribute 'trapz'"

- component: [numpy]
  since: '2.4'
  error: 'only 0-dimensional arrays can be converted to Python scalars'
  reason: NumPy 2.4 no longer converts an array of one element to a scalar.
  fix: Take the element with item().
  link: https://numpy.org/doc/stable/release/2.4.0-notes.html
  sample: "TypeError: only 0-dimensional arrays can be converted to Python scalars"

- component: [numpy]
  since: '2.4'
  error: 'reshape\(\) got an unexpected keyword argument ''newshape''|(percentile|quantile)\(\) got an unexpected keyword argument ''interpolation'''
  reason: NumPy 2.4 removes the newshape parameter of reshape and the interpolation parameter of percentile and quantile.
  fix: Use shape and method.
  link: https://numpy.org/doc/stable/release/2.4.0-notes.html
  sample: "TypeError: reshape() got an unexpected keyword argument 'newshape'"

- component: [numpy]
  since: '2.5'
  error: 'module ''numpy'' has no attribute ''(row_stack|chararray)''|cannot import name ''(row_stack|chararray)'' from ''numpy''|TypeError: data type ''[|<>=]?a\d*'' not understood'
  reason: NumPy 2.5 removes row_stack, numpy.chararray and the type code a.
  fix: Use vstack, an array of strings and the type code S.
  link: https://numpy.org/doc/stable/release/2.5.0-notes.html
  sample: "AttributeError: module 'numpy' has no attribute 'row_stack'"

- component: [numpy]
  since: '2.5'
  error: 'Both input arrays must be \(arrays of\) 3-dimensional vectors'
  reason: From NumPy 2.5, cross does not accept 2-dimensional vectors.
  fix: Compute x1 * y2 - y1 * x2, or add a third component.
  link: https://numpy.org/doc/stable/release/2.5.0-notes.html
  sample: "ValueError: Both input arrays must be (arrays of) 3-dimensional vectors, but they are 2 and 2 dimensional instead."

- component: [pandas]
  since: '2.0'
  error: '''(DataFrame|Series)'' object has no attribute ''(append|iteritems)'''
  reason: The append and iteritems methods were removed in pandas 2.
  fix: Use pandas.concat and items.
  link: https://pandas.pydata.org/docs/whatsnew/v2.0.0.html
  sample: "AttributeError: 'DataFrame' object has no attribute 'append'"

- component: [pandas]
  since: '2.0'
  error: '(has no attribute|cannot import name) ''(U?Int|Float)64Index''|No module named ''pandas\.util\.testing'''
  reason: The numeric index classes and pandas.util.testing were removed in pandas 2.
  fix: Use pandas.Index and pandas.testing.
  link: https://pandas.pydata.org/docs/whatsnew/v2.0.0.html
  sample: "AttributeError: module 'pandas' has no attribute 'Int64Index'"

- component: [pandas]
  since: '3.0'
  error: '''DataFrame'' object has no attribute ''applymap''|fillna\(\) got an unexpected keyword argument ''method'''
  reason: The applymap method and the method argument of fillna were removed in pandas 3.
  fix: Use map, ffill or bfill.
  link: https://pandas.pydata.org/docs/whatsnew/v3.0.0.html
  sample: "TypeError: NDFrame.fillna() got an unexpected keyword argument 'method'"

- component: [pandas]
  since: '3.0'
  error: 'Invalid frequency: \d*[HTSLUNMQYA]\b'
  reason: The old frequency aliases were removed in pandas 3.
  fix: Use the new aliases, such as h, min and ME.
  link: https://pandas.pydata.org/docs/whatsnew/v3.0.0.html
  sample: "ValueError: Invalid frequency: H. Failed to parse with error message: KeyError('H'). Did you mean h?"

- component: [pandas]
  since: '3.0'
  error: 'unexpected keyword argument ''delim_whitespace''|(has no attribute|cannot import name) ''SettingWithCopyWarning'''
  reason: The delim_whitespace parameter and SettingWithCopyWarning were removed in pandas 3.
  fix: Pass sep=r"\s+", and remove references to the warning.
  link: https://pandas.pydata.org/docs/whatsnew/v3.0.0.html
  sample: "TypeError: read_csv() got an unexpected keyword argument 'delim_whitespace'"

- component: [pandas]
  since: '3.0'
  error: 'Cannot interpret ''<StringDtype\(.*na_value=nan\)>'' as a data type|Invalid value .* for dtype ''str'''
  reason: From pandas 3, columns of strings have the dtype str instead of object.
  fix: Check dtypes with pandas.api.types, or convert with astype(object).
  link: https://pandas.pydata.org/docs/whatsnew/v3.0.0.html
  sample: "TypeError: Cannot interpret '<StringDtype(storage='python', na_value=nan)>' as a data type"

- component: [pandas]
  since: '3.0'
  error: 'TypeError: Invalid value .* for dtype ''(u?int\d+|float\d+|bool)'''
  reason: From pandas 3, assigning a value of another type to a column is an error instead of an upcast.
  fix: Convert the column with astype before the assignment.
  link: https://pandas.pydata.org/docs/whatsnew/v3.0.0.html
  sample: "TypeError: Invalid value 'a' for dtype 'int64'"

- component: [pandas]
  since: '3.0'
  error: 'ValueError: assignment destination is read-only'
  generic: true
  reason: With the copy-on-write mode of pandas 3, values and to_numpy return read-only views.
  fix: Call to_numpy(copy=True).
  link: https://pandas.pydata.org/docs/whatsnew/v3.0.0.html
  sample: "ValueError: assignment destination is read-only"

- component: [scipy]
  since: '1.13'
  error: 'cannot import name ''tri[ul]?'' from ''scipy\.linalg'
  reason: SciPy 1.13 removes tri, triu and tril.
  fix: Import them from NumPy, or update the package that uses them.
  link: https://docs.scipy.org/doc/scipy/release/1.13.0-notes.html
  sample: "ImportError: cannot import name 'triu' from 'scipy.linalg'"

- component: [scipy]
  since: '1.14'
  error: 'cannot import name ''(simps|trapz|cumtrapz)'' from ''scipy\.integrate''|module ''scipy\.integrate'' has no attribute ''(simps|trapz|cumtrapz)'''
  reason: SciPy 1.14 removes simps, trapz and cumtrapz.
  fix: Use simpson, trapezoid and cumulative_trapezoid.
  link: https://docs.scipy.org/doc/scipy/release/1.14.0-notes.html
  sample: "ImportError: cannot import name 'simps' from 'scipy.integrate'"

- component: [matplotlib]
  since: '3.8'
  error: '''seaborn[a-z-]*'' is not a valid package style|No such file or directory: ''seaborn(-[a-z]+)*'''
  reason: Matplotlib 3.8 removes the old names of the seaborn styles.
  fix: Use the names that start with seaborn-v0_8.
  link: https://matplotlib.org/stable/api/prev_api_changes/api_changes_3.8.0.html
  sample: "OSError: 'seaborn' is not a valid package style, path of style file, URL of style file, or library style name"

- component: [pydantic]
  since: '2.0'
  error: '`BaseSettings` has been moved to the `pydantic-settings` package'
  reason: Pydantic 2 moves BaseSettings to a separate package.
  fix: Install pydantic-settings and import it from there.
  link: https://docs.pydantic.dev/latest/migration/
  sample: "pydantic.errors.PydanticImportError: `BaseSettings` has been moved to the `pydantic-settings` package."

- component: [pydantic]
  since: '2.0'
  error: 'pydantic\.errors\.Pydantic(User|Import|SchemaGeneration)Error|cannot import name ''(ModelField|Undefined|SHAPE_\w+)'' from ''pydantic\.fields'''
  reason: Pydantic 2 changes how fields and validators are declared.
  fix: Follow the migration guide, or import from pydantic.v1.
  link: https://docs.pydantic.dev/latest/migration/
  sample: "pydantic.errors.PydanticUserError: `regex` is removed. use `pattern` instead"

- component: [sqlalchemy]
  since: '2.0'
  error: '''(Option)?Engine'' object has no attribute ''execute''|ObjectNotExecutableError: Not an executable object'
  reason: SQLAlchemy 2 runs statements only on a connection and does not accept plain strings.
  fix: Call execute on engine.connect() and wrap SQL in text().
  link: https://docs.sqlalchemy.org/en/20/changelog/migration_20.html
  sample: "AttributeError: 'Engine' object has no attribute 'execute'"

- component: [sqlalchemy]
  since: '2.0'
  error: 'Did you mean to say select\(|MetaData\.__init__\(\) got an unexpected keyword argument ''bind'''
  reason: SQLAlchemy 2 removes bound metadata and the list form of select.
  fix: Pass the columns as positional arguments, and pass the engine to create_all.
  link: https://docs.sqlalchemy.org/en/20/changelog/migration_20.html
  sample: "TypeError: MetaData.__init__() got an unexpected keyword argument 'bind'"

- component: [sqlalchemy]
  since: '2.1'
  error: 'No module named ''psycopg'''
  generic: true
  reason: From SQLAlchemy 2.1, the default PostgreSQL driver is psycopg instead of psycopg2.
  fix: Install psycopg, or start the URL with postgresql+psycopg2.
  link: https://docs.sqlalchemy.org/en/21/changelog/migration_21.html
  sample: "ModuleNotFoundError: No module named 'psycopg'"

- component: [sqlalchemy]
  since: '2.1'
  error: 'asyncio module requires that the Python ''greenlet'' library'
  reason: SQLAlchemy 2.1 does not install greenlet by default.
  fix: Depend on sqlalchemy[asyncio].
  link: https://docs.sqlalchemy.org/en/21/changelog/migration_21.html
  sample: "ImportError: The SQLAlchemy asyncio module requires that the Python 'greenlet' library is installed."

- component: [jinja2]
  since: '3.1'
  error: 'cannot import name ''(Markup|escape|(context|environment|evalcontext)(function|filter))'' from ''jinja2|module ''jinja2(\.utils)?'' has no attribute ''(Markup|escape|(context|environment|evalcontext)(function|filter))'''
  reason: Jinja 3.1 removes Markup, escape and the old context decorators.
  fix: Import the first two from markupsafe and use pass_context, or update the package that needs them.
  link: https://jinja.palletsprojects.com/en/stable/changes/
  sample: "ImportError: cannot import name 'Markup' from 'jinja2'"

- component: [markupsafe]
  since: '2.1'
  error: 'cannot import name ''soft_unicode'' from ''markupsafe'''
  reason: MarkupSafe 2.1 removes soft_unicode, which Jinja 2 imports.
  fix: Update Jinja, or use MarkupSafe 2.0.1.
  link: https://markupsafe.palletsprojects.com/en/stable/changes/
  sample: "ImportError: cannot import name 'soft_unicode' from 'markupsafe'"

- component: [itsdangerous]
  since: '2.1'
  error: 'cannot import name ''(json|(Timed)?JSONWebSignatureSerializer)'' from ''itsdangerous'''
  reason: ItsDangerous 2.1 removes its json module and its JWS serializers.
  fix: Update Flask, or use ItsDangerous below 2.1.
  link: https://itsdangerous.palletsprojects.com/en/stable/changes/
  sample: "ImportError: cannot import name 'json' from 'itsdangerous'"

- component: [werkzeug]
  since: '2.1'
  error: 'cannot import name ''safe_str_cmp'' from ''werkzeug'
  reason: Werkzeug 2.1 removes safe_str_cmp.
  fix: Use hmac.compare_digest.
  link: https://werkzeug.palletsprojects.com/en/stable/changes/
  sample: "ImportError: cannot import name 'safe_str_cmp' from 'werkzeug.security'"

- component: [werkzeug]
  since: '3.0'
  error: 'cannot import name ''url_\w+'' from ''werkzeug\.urls'''
  reason: Werkzeug 3 removes most of werkzeug.urls.
  fix: Update Flask and its extensions, or use urllib.parse.
  link: https://werkzeug.palletsprojects.com/en/stable/changes/
  sample: "ImportError: cannot import name 'url_quote' from 'werkzeug.urls'"

- component: [werkzeug]
  since: '3.1'
  error: 'module ''werkzeug'' has no attribute ''__version__'''
  reason: Werkzeug 3.1 removes __version__.
  fix: Use importlib.metadata.version, or update Flask.
  link: https://werkzeug.palletsprojects.com/en/stable/changes/
  sample: "AttributeError: module 'werkzeug' has no attribute '__version__'"

- component: [flask]
  since: '2.3'
  error: 'object has no attribute ''before_(app_)?first_request''|cannot import name ''JSON(En|De)coder'' from ''flask\.json'''
  reason: Flask 2.3 removes before_first_request and its JSON encoder classes.
  fix: Do the setup when the application is created, and use a JSON provider.
  link: https://flask.palletsprojects.com/en/stable/changes/
  sample: "AttributeError: 'Flask' object has no attribute 'before_first_request'"

- component: [flask]
  since: '3.0'
  error: 'cannot import name ''(_app_ctx_stack|escape)'' from ''flask'''
  reason: Flask 3 removes escape and the context stacks.
  fix: Import escape from markupsafe, or update the extension.
  link: https://flask.palletsprojects.com/en/stable/changes/
  sample: "ImportError: cannot import name '_app_ctx_stack' from 'flask'"

- component: [click]
  since: '8.1'
  error: 'cannot import name ''_unicodefun'' from ''click'''
  reason: Click 8.1 removes a private module that older versions of Black import.
  fix: Use Black 22.3 or later.
  link: https://click.palletsprojects.com/en/stable/changes/
  sample: "ImportError: cannot import name '_unicodefun' from 'click'"

- component: [click]
  since: '8.2'
  error: 'unexpected keyword argument ''mix_stderr''|make_metavar\(\) (missing 1 required|takes 1) positional argument'
  reason: Click 8.2 removes mix_stderr and adds a parameter to make_metavar.
  fix: Drop mix_stderr and update Typer, or use Click below 8.2.
  link: https://click.palletsprojects.com/en/stable/changes/
  sample: "TypeError: CliRunner.__init__() got an unexpected keyword argument 'mix_stderr'"

- component: [urllib3]
  since: '2.0'
  error: 'unexpected keyword argument ''method_whitelist''|(cannot import name|has no attribute) ''DEFAULT_CIPHERS''|cannot import name ''appengine'' from ''\S*urllib3|No module named ''urllib3\.(packages|contrib\.appengine)'
  reason: Version 2 of urllib3 removes interfaces that older clients still use.
  fix: Update the client library, or use urllib3 below 2.
  link: https://urllib3.readthedocs.io/en/stable/v2-migration-guide.html
  sample: "TypeError: Retry.__init__() got an unexpected keyword argument 'method_whitelist'"

- component: [urllib3]
  since: '2.0'
  error: 'urllib3 v2(\.0)? only supports OpenSSL 1\.1\.1\+'
  reason: Version 2 of urllib3 needs a Python built with OpenSSL 1.1.1 or later.
  fix: Use a newer Python build, or urllib3 below 2.
  link: https://urllib3.readthedocs.io/en/stable/v2-migration-guide.html
  sample: "ImportError: urllib3 v2.0 only supports OpenSSL 1.1.1+, currently the 'ssl' module is compiled with 'OpenSSL 1.0.2k-fips  26 Jan 2017'."

- component: [httpx]
  since: '0.28'
  error: 'Client\.__init__\(\) got an unexpected keyword argument ''(proxies|app)'''
  reason: HTTPX 0.28 removes the proxies and app arguments.
  fix: Use proxy or transport, or update the library that passes them.
  link: https://github.com/encode/httpx/blob/master/CHANGELOG.md
  sample: "TypeError: Client.__init__() got an unexpected keyword argument 'proxies'"

- component: [protobuf]
  since: '4.21'
  error: 'Descriptors cannot (not )?be created directly'
  reason: Protobuf 4.21 for Python cannot load code generated by protoc before 3.19.
  fix: Regenerate the _pb2.py files, or use protobuf 3.20.
  link: https://protobuf.dev/news/2022-05-06/
  sample: "TypeError: Descriptors cannot not be created directly."

- component: [protobuf]
  since: '5.26'
  error: 'unexpected keyword argument ''including_default_value_fields'''
  reason: Protobuf 5.26 for Python removes including_default_value_fields.
  fix: Use always_print_fields_with_no_presence.
  link: https://protobuf.dev/support/migration/
  sample: "TypeError: MessageToDict() got an unexpected keyword argument 'including_default_value_fields'"

- component: [protobuf]
  since: '6.30'
  error: 'Factory'' object has no attribute ''GetPrototype'''
  reason: Protobuf 6.30 for Python removes MessageFactory.GetPrototype.
  fix: Use message_factory.GetMessageClass.
  link: https://protobuf.dev/support/migration/
  sample: "AttributeError: 'MessageFactory' object has no attribute 'GetPrototype'"

- component: [protobuf]
  since: '7.34'
  error: 'FieldDescriptor'' object has no attribute ''label'''
  reason: Protobuf 7.34 for Python removes FieldDescriptor.label.
  fix: Use is_repeated and is_required.
  link: https://protobuf.dev/support/migration/
  sample: "AttributeError: 'google._upb._message.FieldDescriptor' object has no attribute 'label'"

- component: [pyyaml, yaml]
  since: '6.0'
  error: 'load(_all)?\(\) missing 1 required positional argument: ''Loader'''
  reason: PyYAML 6 requires the Loader argument.
  fix: Call yaml.safe_load.
  link: https://github.com/yaml/pyyaml/blob/main/CHANGES
  sample: "TypeError: load() missing 1 required positional argument: 'Loader'"

- component: [packaging]
  since: '22.0'
  error: '(cannot import name|has no attribute) ''Legacy(Version|Specifier)''|(^|\s)packaging\.version\.InvalidVersion'
  reason: From version 22, packaging accepts only versions that follow PEP 440.
  fix: Correct the version or handle InvalidVersion, or use packaging 21.3.
  link: https://packaging.pypa.io/en/stable/changelog.html
  sample: "ImportError: cannot import name 'LegacyVersion' from 'packaging.version'"

- component: [importlib-metadata]
  since: '5.0'
  error: '''EntryPoints'' object has no attribute ''(get|items|values)'''
  reason: From importlib-metadata 5, entry_points no longer returns a dictionary.
  fix: Call entry_points(group=...), or update the package that calls it.
  link: https://importlib-metadata.readthedocs.io/en/latest/history.html
  sample: "AttributeError: 'EntryPoints' object has no attribute 'get'"

- component: [pillow, pil]
  since: '10.0'
  error: 'module ''PIL\.Image'' has no attribute ''(ANTIALIAS|LINEAR|CUBIC)''|''(FreeTypeFont|ImageFont|ImageDraw)'' object has no attribute ''(getsize|getoffset|textsize)'''
  reason: Pillow 10 removes old filter names and the methods that measure text by size.
  fix: Use Image.LANCZOS, getbbox and textbbox.
  link: https://pillow.readthedocs.io/en/stable/releasenotes/10.0.0.html
  sample: "AttributeError: module 'PIL.Image' has no attribute 'ANTIALIAS'"

- component: [django]
  since: '4.0'
  error: 'cannot import name ''(un?gettext\w*|force_text|smart_text|url|urlquote\w*|is_safe_url)'' from ''django\.'
  reason: Django 4 removes url() and the aliases left over from Python 2.
  fix: Use re_path, gettext and force_str.
  link: https://docs.djangoproject.com/en/stable/releases/4.0/
  sample: "ImportError: cannot import name 'ugettext_lazy' from 'django.utils.translation'"

- component: [django]
  since: '5.0'
  error: 'cannot import name ''(utc|baseconv|datetime_safe)'' from ''django\.utils|module ''django\.utils\.timezone'' has no attribute ''utc'''
  reason: Django 5 removes timezone.utc, baseconv and datetime_safe.
  fix: Use the standard library, such as datetime.timezone.utc.
  link: https://docs.djangoproject.com/en/stable/releases/5.0/
  sample: "AttributeError: module 'django.utils.timezone' has no attribute 'utc'"

- component: [django]
  since: '5.1'
  error: 'cannot import name ''get_storage_class'' from ''django\.|''class Meta'' got invalid attribute\(s\): index_together'
  reason: Django 5.1 removes get_storage_class and Meta.index_together.
  fix: Use the storages object and Meta.indexes.
  link: https://docs.djangoproject.com/en/stable/releases/5.1/
  sample: "TypeError: 'class Meta' got invalid attribute(s): index_together"

- component: [django]
  since: '6.0'
  error: 'CheckConstraint\.__init__\(\) got an unexpected keyword argument ''check'''
  reason: Django 6 removes the check parameter of CheckConstraint.
  fix: Rename it to condition.
  link: https://docs.djangoproject.com/en/stable/releases/6.0/
  sample: "TypeError: CheckConstraint.__init__() got an unexpected keyword argument 'check'"

- component: [marshmallow]
  since: '4.0'
  error: 'Field\.__init__\(\) got an unexpected keyword argument ''(missing|default|description)''|module ''marshmallow'' has no attribute ''__version(_info)?__'''
  reason: Version 4 of marshmallow removes old field arguments and its version attributes.
  fix: Use load_default, dump_default and metadata, or marshmallow below 4.
  link: https://marshmallow.readthedocs.io/en/stable/upgrading.html
  sample: "TypeError: Field.__init__() got an unexpected keyword argument 'missing'"

- component: [lxml]
  since: '5.2'
  error: 'lxml\.html\.clean module is now a separate project'
  reason: The HTML cleaner moved to a separate package in lxml 5.2.
  fix: Install lxml_html_clean.
  link: https://github.com/lxml/lxml/blob/master/CHANGES.txt
  sample: "ImportError: lxml.html.clean module is now a separate project lxml_html_clean."

- component: [docutils]
  since: '0.21'
  error: '(has no attribute|cannot import name) ''reprunicode'''
  reason: Docutils 0.21 removes nodes.reprunicode.
  fix: Use str.
  link: https://docutils.sourceforge.io/RELEASE-NOTES.html
  sample: "AttributeError: module 'docutils.nodes' has no attribute 'reprunicode'"

- component: [docutils]
  since: '0.22'
  error: 'No module named ''docutils\.utils\.(roman|error_reporting)'''
  reason: Docutils 0.22 removes utils.roman and utils.error_reporting.
  fix: Update the extension, or use Docutils below 0.22.
  link: https://docutils.sourceforge.io/RELEASE-NOTES.html
  sample: "ModuleNotFoundError: No module named 'docutils.utils.error_reporting'"

- component: [sphinx]
  since: '4.0'
  error: '''Sphinx'' object has no attribute ''add_(stylesheet|javascript)'''
  reason: Sphinx 4 removes add_stylesheet and add_javascript.
  fix: Use add_css_file and add_js_file.
  link: https://www.sphinx-doc.org/en/master/changes/index.html
  sample: "AttributeError: 'Sphinx' object has no attribute 'add_stylesheet'"

- component: [sphinx]
  since: '6.0'
  error: 'not all arguments converted during string formatting'
  generic: true
  reason: Sphinx 6 requires each caption in extlinks to contain a placeholder.
  fix: Put %s in the caption.
  link: https://www.sphinx-doc.org/en/master/changes/index.html
  sample: "TypeError: not all arguments converted during string formatting"

- component: [sphinx]
  since: '7.0'
  error: 'No module named ''sphinx\.setup_command''|invalid command ''build_sphinx'''
  reason: Sphinx 7 removes its setuptools command.
  fix: Run sphinx-build directly.
  link: https://www.sphinx-doc.org/en/master/changes/index.html
  sample: "ModuleNotFoundError: No module named 'sphinx.setup_command'"

- component: [sphinx]
  since: '8.0'
  error: 'Invalid `intersphinx_mapping` configuration|Invalid value .* in intersphinx_mapping'
  reason: Sphinx 8 rejects the old form of intersphinx_mapping.
  fix: Map each name to a (URL, inventory) tuple.
  link: https://www.sphinx-doc.org/en/master/changes/index.html
  sample: "ERROR: Invalid value `None` in intersphinx_mapping['https://docs.python.org/']. Expected a two-element tuple or list."

- component: [pytest]
  since: '7.2'
  error: 'module ''py'' has no attribute ''\w+''|No module named ''py\.\w+''; ''py'' is not a package'
  reason: From version 7.2, pytest no longer installs the py library.
  fix: Declare py as a dependency, or stop using it.
  link: https://docs.pytest.org/en/stable/changelog.html
  sample: "AttributeError: module 'py' has no attribute 'io'"

- component: [pytest]
  since: '8.0'
  error: 'PytestRemovedIn8Warning|exceptions must be derived from Warning, not <class ''NoneType''>'
  reason: Features deprecated in pytest 7, such as pytest.warns(None), are errors in pytest 8.
  fix: Use the replacement named in the deprecation notes, or pytest below 8.
  link: https://docs.pytest.org/en/stable/deprecations.html
  sample: "TypeError: exceptions must be derived from Warning, not <class 'NoneType'>"

- component: [pytest]
  since: '8.1'
  error: 'AttributeError: ''Test\w*'' object has no attribute'
  generic: true
  reason: From version 8.1, pytest does not call nose-style setup and teardown methods.
  fix: Rename them setup_method and teardown_method.
  link: https://docs.pytest.org/en/stable/deprecations.html
  sample: "E       AttributeError: 'TestCart' object has no attribute 'cart'"

- component: [pytest]
  since: '8.4'
  error: '''yield'' keyword is allowed in fixtures, but not in tests'
  reason: From version 8.4, pytest rejects tests that yield.
  fix: Use pytest.mark.parametrize.
  link: https://docs.pytest.org/en/stable/deprecations.html
  sample: "==================================== ERRORS ====================================\n__________________________ ERROR collecting test_a.py __________________________\n'yield' keyword is allowed in fixtures, but not in tests (test_cases)\n=========================== short test summary info ============================\nERROR test_a.py - Failed: 'yield' keyword is allowed in fixtures, but not in ..."

- component: [pytest]
  since: '8.4'
  error: 'async def functions are not natively supported'
  reason: From version 8.4, pytest fails async tests that no plugin runs, which it used to skip.
  fix: Install and enable a plugin such as pytest-asyncio.
  link: https://docs.pytest.org/en/stable/changelog.html
  sample: "Failed: async def functions are not natively supported."

- component: [pytest]
  since: '9.0'
  error: 'PytestRemovedIn9Warning'
  reason: Features deprecated in pytest 8 are errors in pytest 9.
  fix: Use the replacement named in the deprecation notes, or pytest below 9.
  link: https://docs.pytest.org/en/stable/deprecations.html
  sample: "pytest.PytestRemovedIn9Warning: Marks applied to fixtures have no effect"

- component: [pytest]
  since: '9.1'
  error: 'Marks cannot be applied to fixtures'
  reason: From version 9.1, pytest rejects a mark on a fixture.
  fix: Move the mark to the tests.
  link: https://docs.pytest.org/en/stable/deprecations.html
  sample: "E   Failed: Marks cannot be applied to fixtures."

- component: [pytest]
  since: '9.1'
  error: 'Argument\(s\) \{''(path|startdir)''\} are declared in the hookimpl'
  reason: The py.path.local parameters of hooks were removed in pytest 9.1.
  fix: Use the pathlib parameter, such as file_path, or update the plugin.
  link: https://docs.pytest.org/en/stable/deprecations.html
  sample: "pluggy._manager.PluginValidationError: Plugin '/app/conftest.py' for hook 'pytest_collect_file'\nhookimpl definition: pytest_collect_file(path)\nArgument(s) {'path'} are declared in the hookimpl but can not be found in the hookspec"

- component: [flake8]
  since: '6.0'
  error: 'Error code ''.*'' supplied to ''[a-z-]+'' option does not match'
  reason: Flake8 6 checks its lists of error codes, and so rejects comments inside them.
  fix: Put each comment on a line of its own.
  link: https://flake8.pycqa.org/en/latest/release-notes/6.0.0.html
  sample: "ValueError: Error code '#' supplied to 'ignore' option does not match '^[A-Z]{1,3}[0-9]{0,3}$'"

- component: [pytest-asyncio]
  since: '1.0'
  error: 'fixture ''event_loop'' not found'
  reason: The event_loop fixture was removed in pytest-asyncio 1.0.
  fix: Call asyncio.get_running_loop in an async test.
  link: https://pytest-asyncio.readthedocs.io/en/latest/reference/changelog.html
  sample: "E       fixture 'event_loop' not found"

- component: [starlette]
  since: '1.0'
  error: 'Router\.__init__\(\) got an unexpected keyword argument ''on_(startup|shutdown)''|''Starlette'' object has no attribute ''(on_event|add_event_handler|route)'''
  reason: Starlette 1.0 removes the startup and shutdown events and the route decorator.
  fix: Pass lifespan and routes to the application, or update the package that calls them.
  link: https://starlette.dev/release-notes/
  sample: "TypeError: Router.__init__() got an unexpected keyword argument 'on_startup'"

- component: [bcrypt]
  since: '5.0'
  error: 'password cannot be longer than 72 bytes'
  reason: Version 5 of bcrypt rejects passwords over 72 bytes, which earlier versions truncated.
  fix: Shorten the password, or use bcrypt below 5.
  sample: "ValueError: password cannot be longer than 72 bytes, truncate manually if necessary (e.g. my_password[:72])"

- component: [huggingface-hub]
  since: '0.26'
  error: 'cannot import name ''cached_download'' from ''huggingface_hub'''
  reason: Version 0.26 of huggingface_hub removes cached_download.
  fix: Use hf_hub_download, or update the package that imports it.
  sample: "ImportError: cannot import name 'cached_download' from 'huggingface_hub'"

- component: [huggingface-hub]
  since: '1.0'
  error: 'cannot import name ''HfFolder'' from ''huggingface_hub'''
  reason: Version 1.0 of huggingface_hub removes HfFolder.
  fix: Use get_token and login, or update the package that imports it.
  sample: "ImportError: cannot import name 'HfFolder' from 'huggingface_hub'"
