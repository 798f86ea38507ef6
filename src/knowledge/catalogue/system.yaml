- component: [glibc]
  since: '2.28'
  error: '(undefined reference to|implicit declaration of function) [`''](major|minor|makedev)'''
  reason: From glibc 2.28, <sys/types.h> no longer defines major, minor and makedev.
  fix: Include <sys/sysmacros.h>.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "scan.c:(.text+0x88): undefined reference to `makedev'"

- component: [glibc]
  since: '2.31'
  error: '(undefined reference to|implicit declaration of function) [`'']stime'''
  reason: Newly linked programs cannot use stime from glibc 2.31.
  fix: Call clock_settime.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "clock.c:(.text+0xd2): undefined reference to `stime'"

- component: [glibc]
  since: '2.32'
  error: 'sys/sysctl\.h(: No such file|'' file not found)'
  reason: The <sys/sysctl.h> header was removed in glibc 2.32.
  fix: Omit the header on Linux and read /proc/sys.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "cpu.c:9:10: fatal error: sys/sysctl.h: No such file or directory"

- component: [glibc]
  since: '2.32'
  error: '''_?sys_(siglist|errlist|nerr)'' (undeclared|was not declared)|undefined reference to [`'']_?sys_(siglist|errlist|nerr)'''
  reason: The sys_siglist, sys_errlist and sys_nerr symbols were removed in glibc 2.32.
  fix: Call strsignal or strerror.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "trap.c:27:18: error: 'sys_siglist' undeclared (first use in this function)"

- component: [glibc]
  since: '2.32'
  error: 'rpc/(rpc|types|xdr)\.h(: No such file|'' file not found)'
  reason: The Sun RPC headers were removed in glibc 2.32.
  fix: Build against libtirpc.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "client.c:4:10: fatal error: rpc/rpc.h: No such file or directory"

- component: [glibc]
  since: '2.34'
  error: 'call to non-''constexpr'' function ''long int sysconf|size of array ''altStackMem'' is not an integral constant|variably modified ''\w*[sS]tack\w*'' at file scope|# *(el)?if .*(SIGSTKSZ|PTHREAD_STACK_MIN)'
  reason: SIGSTKSZ, MINSIGSTKSZ and PTHREAD_STACK_MIN are no longer constants in glibc 2.34.
  fix: Allocate the stack at run time, or update the bundled Catch2, doctest or gnulib.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "crash.c:18:13: error: variably modified 'alt_stack' at file scope"

- component: [glibc]
  since: '2.34'
  error: '''__(malloc|realloc|free|memalign)_hook'' (undeclared|was not declared)'
  reason: The malloc hooks were removed in glibc 2.34.
  fix: Interpose malloc and free instead.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "trace.c:44:3: error: '__malloc_hook' undeclared (first use in this function)"

- component: [glibc]
  since: '2.36'
  error: '(redeclaration|redefinition|multiple definition) of ''(enum fsconfig_command|struct mount_attr)'''
  reason: The <sys/mount.h> of glibc 2.36 defines names that <linux/mount.h> also defines.
  fix: Include only one of the two headers.
  link: https://sourceware.org/glibc/wiki/Release/2.36
  sample: "/usr/include/linux/mount.h:95:6: error: redeclaration of 'enum fsconfig_command'"

- component: [glibc]
  since: '2.38'
  error: '(static declaration of|conflicting types for) ''strlc(py|at)'''
  reason: The strlcpy and strlcat functions added in glibc 2.38 conflict with the project's own copies.
  fix: Compile the local copies only where the C library lacks them.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "compat.c:20:15: error: static declaration of 'strlcpy' follows non-static declaration"

- component: [glibc]
  since: '2.41'
  error: 'redefinition of ''(struct )?sched_attr''|(conflicting types for|static declaration of) ''sched_[gs]etattr'''
  reason: The sched_attr structure and its functions added in glibc 2.41 conflict with the project's own copies.
  fix: Define the local copies only when SCHED_ATTR_SIZE_VER0 is not defined.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "deadline.h:8:8: error: redefinition of 'struct sched_attr'"

- component: [glibc]
  since: '2.41'
  error: 'cannot enable executable stack as shared object requires'
  reason: From glibc 2.41, dlopen rejects libraries that require an executable stack.
  fix: Relink the library with -Wl,-z,noexecstack, or update it.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "ImportError: libsolver.so: cannot enable executable stack as shared object requires: Invalid argument"

- component: [glibc]
  since: '2.42'
  error: '\btermio\.h(: No such file|'' file not found)|(incomplete|undefined) type ''(struct )?termio'''
  reason: The <termio.h> header and struct termio were removed in glibc 2.42.
  fix: Use <termios.h> and struct termios.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "tty.c:6:10: fatal error: termio.h: No such file or directory"

- component: [glibc]
  since: '2.43'
  error: 'error: (initialization|assignment|return) discards ''const'' qualifier from pointer target type'
  generic: true
  reason: From glibc 2.43, strchr, strstr, memchr and related functions return a const pointer when given one.
  fix: Keep the result in a const pointer, or build with -Wno-error=discarded-qualifiers.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "path.c:31:15: error: initialization discards 'const' qualifier from pointer target type [-Werror=discarded-qualifiers]"

- component: [glibc]
  since: '2.43'
  error: 'expected identifier or ''\('' before ''_Generic'''
  reason: From glibc 2.43, bsearch, memchr and related functions are macros, which breaks code that declares them again.
  fix: Remove the declaration or put the name in parentheses, or update the bundled gnulib.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "search.h:72:7: error: expected identifier or '(' before '_Generic'"

- component: [glibc]
  since: '2.43'
  error: 'conflicting types for ''(once_flag|call_once)'''
  reason: From glibc 2.43, <stdlib.h> declares once_flag and call_once.
  fix: Rename the project's own definitions, or use those of the C library.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "threads.h:40:24: error: conflicting types for 'once_flag'; have 'pthread_once_t' {aka 'int'}"

- component: [glibc]
  since: '2.28'
  direction: down
  error: 'version [`'']GLIBC_2\.2[5-8]'' not found'
  reason: The program was built against a newer glibc than the one installed.
  fix: Use a newer base system, or a build of the program made for the older one.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "./tool: /lib64/libc.so.6: version `GLIBC_2.28' not found (required by ./tool)"

- component: [glibc]
  since: '2.34'
  direction: down
  error: 'version [`'']GLIBC_2\.3[2-4]'' not found'
  reason: The program was built against a newer glibc than the one installed.
  fix: Use a newer base system, or a build of the program made for the older one.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "./tool: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.34' not found (required by ./tool)"

- component: [glibc]
  since: '2.38'
  direction: down
  error: 'version [`'']GLIBC_2\.38'' not found|undefined (reference to [`'']|symbol: )__isoc23_'
  reason: The code was compiled against glibc 2.38 or later and needs symbols that the installed one lacks.
  fix: Rebuild it against the installed glibc, and clear any cached objects.
  link: https://sourceware.org/git/?p=glibc.git;a=blob;f=NEWS
  sample: "args.c:(.text+0x2d): undefined reference to `__isoc23_strtol'"

- component: [musl]
  since: '1.2.4'
  error: 'unknown type name ''(off|ino)64_t''|''(pread|pwrite|lseek|stat|fstat|mmap)64'' undeclared'
  reason: From musl 1.2.4, _GNU_SOURCE no longer exposes the large-file names that end in 64.
  fix: Use off_t and the plain functions with -D_FILE_OFFSET_BITS=64.
  link: https://musl.libc.org/releases.html
  sample: "io.c:38:8: error: unknown type name 'off64_t'; did you mean 'off_t'?"

- component: [musl]
  since: '1.2.5'
  error: '(implicit declaration of|call to undeclared) function ''basename'''
  reason: From musl 1.2.5, <string.h> no longer declares basename.
  fix: Include <libgen.h>.
  link: https://musl.libc.org/releases.html
  sample: "usage.c:21:22: error: implicit declaration of function 'basename' [-Wimplicit-function-declaration]"

- component: [binutils]
  since: '2.38'
  error: 'unrecognized opcode [`''](csr[rwsc]|fence\.i)'
  reason: Binutils 2.38 treats the RISC-V CSR and fence.i instructions as separate extensions.
  fix: Add _zicsr_zifencei to -march.
  sample: "start.S:55: Error: unrecognized opcode `csrw mtvec,a0', extension `zicsr' required"

- component: [binutils]
  since: '2.41'
  error: 'operand type mismatch for [`''](shr|sar)'''
  reason: The x86 assembler of binutils 2.41 rejects shift counts that are out of range.
  fix: Mask the count in the inline assembly, or update the bundled FFmpeg.
  sample: "bits.h:125: Error: operand type mismatch for `shr'"

- component: [binutils]
  since: '2.39'
  error: 'missing \.note\.GNU-stack section implies executable stack|requires executable stack \(because|has a LOAD segment with RWX permissions'
  generic: true
  reason: The linker of binutils 2.39 warns about executable stacks and RWX segments, which stops links that use --fatal-warnings.
  fix: Link with -z noexecstack or --no-warn-rwx-segments.
  link: https://sourceware.org/git/?p=binutils-gdb.git;a=blob;f=ld/NEWS
  sample: "ld: warning: boot.elf has a LOAD segment with RWX permissions\ncollect2: error: ld returned 1 exit status"

- component: [lld]
  since: '17'
  error: 'error: version script assignment of .* failed: symbol not defined'
  reason: LLD 17 rejects a version script that names a symbol which is not defined.
  fix: Remove the symbol from the script, or link with -Wl,--undefined-version.
  sample: "ld.lld: error: version script assignment of 'DEMO_1' to symbol 'demo_open' failed: symbol not defined"

- component: [dpkg]
  since: '1.22.0'
  error: '''-fcf-protection(=full)?'' is not (supported for|compatible with) this target|unrecognized command-line option ''-mbranch-protection=standard''|option ''cf-protection=\w+'' cannot be specified on this target'
  reason: From dpkg 1.22.0 the default flags include branch protection, which compilers for other targets reject.
  fix: Remove the flags for that compiler, or set DEB_BUILD_MAINT_OPTIONS=hardening=-branch.
  link: https://manpages.debian.org/unstable/dpkg-dev/dpkg-buildflags.1.en.html
  sample: "cc1: error: '-fcf-protection=full' is not supported for this target"

- component: [dpkg]
  since: '1.22.5'
  error: '_TIME_BITS=64 is allowed only with _FILE_OFFSET_BITS=64'
  reason: From dpkg 1.22.5 the default flags select a 64-bit time_t on most 32-bit architectures.
  fix: Stop undefining _FILE_OFFSET_BITS, or undefine _TIME_BITS with it.
  link: https://manpages.debian.org/unstable/dpkg-dev/dpkg-buildflags.1.en.html
  sample: "/usr/include/features-time64.h:26:5: error: #error \"_TIME_BITS=64 is allowed only with _FILE_OFFSET_BITS=64\""

- component: [dpkg]
  since: '1.22.6'
  error: 'error: implicit declaration of function .*\[-Werror=implicit-function-declaration\]'
  generic: true
  was_warning: true
  reason: From dpkg 1.22.6 the default flags include -Werror=implicit-function-declaration.
  fix: Include the header that declares the function, or set DEB_BUILD_MAINT_OPTIONS=qa=-bug-implicit-func.
  link: https://manpages.debian.org/unstable/dpkg-dev/dpkg-buildflags.1.en.html
  sample: "main.c:5:3: error: implicit declaration of function 'foo' [-Werror=implicit-function-declaration]"

- component: [dpkg]
  since: '1.22.13'
  error: '(cannot change|changing) (ownership|group|owner and permissions) of .*debian/.*: Operation not permitted'
  reason: From dpkg 1.22.13, Rules-Requires-Root defaults to no, so packages are built without fakeroot.
  fix: Stop changing owners during installation, or set Rules-Requires-Root to binary-targets.
  link: https://wiki.debian.org/Teams/Dpkg/RootlessBuilds
  sample: "install: cannot change ownership of 'debian/demo/usr/bin/demo': Operation not permitted\nmake[1]: *** [Makefile:20: install] Error 1"

- component: [git]
  since: '2.35.2'
  error: 'detected dubious ownership in repository|fatal: unsafe repository \('
  reason: Git 2.35.2 rejects a repository that another user owns.
  fix: Correct the owner, or add the directory to safe.directory.
  link: https://git-scm.com/docs/git-config
  sample: "fatal: detected dubious ownership in repository at '/src/demo'"

- component: [git]
  since: '2.38.1'
  error: 'transport ''file'' not allowed'
  reason: Git 2.38.1 rejects submodules at local paths by default.
  fix: Run git with -c protocol.file.allow=always.
  link: https://git-scm.com/docs/git-config
  sample: "fatal: transport 'file' not allowed"
