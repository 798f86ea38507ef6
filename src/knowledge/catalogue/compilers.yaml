- component: [gcc]
  since: '10'
  error: 'multiple definition of [`'']'
  generic: true
  reason: GCC 10 defaults to -fno-common, so a variable defined in a header is defined again by every file that includes it.
  fix: Declare the variable extern in the header and define it once, or build with -fcommon.
  link: https://gcc.gnu.org/gcc-10/porting_to.html
  sample: "/usr/bin/ld: util.o:(.bss+0x0): multiple definition of `verbose'; main.o:(.bss+0x0): first defined here"

- component: [gcc]
  since: '10'
  error: 'Error: (Rank|Type) mismatch (between actual argument|in argument)'
  reason: GNU Fortran 10 rejects calls whose arguments differ in type or rank.
  fix: Correct the calls, or build with -fallow-argument-mismatch.
  link: https://gcc.gnu.org/gcc-10/porting_to.html
  sample: "Error: Rank mismatch between actual argument at (1) and actual argument at (2) (scalar and rank-1)"

- component: [gcc]
  since: '10'
  error: '''(runtime_error|logic_error|invalid_argument|out_of_range)'' is not a member of ''std'''
  reason: Fewer standard headers include <stdexcept> indirectly in GCC 10.
  fix: Include <stdexcept>.
  link: https://gcc.gnu.org/gcc-10/porting_to.html
  sample: "parse.cpp:14:16: error: 'runtime_error' is not a member of 'std'"

- component: [gcc]
  since: '11'
  error: 'ISO C\+\+17 does not allow dynamic exception specifications'
  reason: GCC 11 defaults to C++17, which has no throw(...) specifications.
  fix: Remove the specifications, or build with -std=gnu++14.
  link: https://gcc.gnu.org/gcc-11/porting_to.html
  sample: "stream.h:31:17: error: ISO C++17 does not allow dynamic exception specifications"

- component: [gcc]
  since: '11'
  error: '''numeric_limits'' is not a member of ''std'''
  reason: Fewer standard headers include <limits> indirectly in GCC 11.
  fix: Include <limits>.
  link: https://gcc.gnu.org/gcc-11/porting_to.html
  sample: "range.cpp:9:21: error: 'numeric_limits' is not a member of 'std'"

- component: [gcc]
  since: '11'
  error: 'comparison object must be invocable as const'
  reason: GCC 11 defaults to C++17, where the comparator of a set or map must be callable on a const object.
  fix: Mark the comparator's operator() const.
  link: https://gcc.gnu.org/gcc-11/porting_to.html
  sample: "/usr/include/c++/11/bits/stl_tree.h:770:15: error: static assertion failed: comparison object must be invocable as const"

- component: [gcc]
  since: '11'
  error: 'error: ordered comparison of pointer with integer zero \('
  reason: GCC 11 rejects C++ code that compares a pointer with 0 using < or >.
  fix: Test the pointer with != nullptr.
  link: https://gcc.gnu.org/gcc-11/porting_to.html
  sample: "node.cpp:22:13: error: ordered comparison of pointer with integer zero ('Node*' and 'int')"

- component: [gcc]
  since: '11'
  error: 'reference to ''byte'' is ambiguous'
  reason: GCC 11 defaults to C++17, whose std::byte conflicts with a type of the same name.
  fix: Rename or qualify the type, or build with -std=gnu++14.
  link: https://gcc.gnu.org/gcc-11/porting_to.html
  sample: "codec.cpp:12:1: error: reference to 'byte' is ambiguous"

- component: [gcc]
  since: '12'
  error: '''(unique_ptr|shared_ptr|make_unique|make_shared|exchange)'' (in namespace ''std'' does not name|is not a member of ''std'')|''(const )?std::array<.*has (initializer but )?incomplete type'
  reason: Fewer standard headers include <memory>, <array> and <utility> indirectly in GCC 12.
  fix: Include the header that declares the name.
  link: https://gcc.gnu.org/gcc-12/porting_to.html
  sample: "pool.h:18:10: error: 'unique_ptr' in namespace 'std' does not name a template type"

- component: [gcc]
  since: '12'
  error: '\[-Werror=(use-after-free|array-compare|dangling-pointer)=?\d?\]'
  reason: GCC 12 adds this warning to -Wall, and the build treats warnings as errors.
  fix: Correct the code, or build without -Werror.
  link: https://gcc.gnu.org/gcc-12/changes.html
  sample: "list.c:41:12: error: pointer 'item' used after 'free' [-Werror=use-after-free]"

- component: [gcc]
  since: '13'
  error: '''u?int(_fast|_least)?(8|16|32|64|ptr|max)_t'' (does not name a type|has not been declared|was not declared|in namespace ''std'' does not name|is not a member of ''std'')'
  reason: Headers such as <string> no longer include <cstdint> in GCC 13.
  fix: Include <cstdint>.
  link: https://gcc.gnu.org/gcc-13/porting_to.html
  sample: "packet.h:12:5: error: 'uint8_t' does not name a type"

- component: [gcc]
  since: '13'
  error: 'rebind_alloc<A::value_type> must be A'
  reason: GCC 13 checks that an allocator can be rebound to its own value type.
  fix: Give the allocator its own rebind member.
  link: https://gcc.gnu.org/gcc-13/porting_to.html
  sample: "/usr/include/c++/13/bits/alloc_traits.h:70:31: error: static assertion failed: allocator_traits<A>::rebind_alloc<A::value_type> must be A"

- component: [gcc]
  since: '13'
  error: '\[-Werror=(dangling-reference|overloaded-virtual=|enum-int-mismatch|self-move)\]'
  reason: GCC 13 enables this warning with the usual warning flags, and the build treats warnings as errors.
  fix: Correct the code, or build without -Werror.
  link: https://gcc.gnu.org/gcc-13/changes.html
  sample: "table.cpp:27:17: error: possibly dangling reference to a temporary [-Werror=dangling-reference]"

- component: [gcc]
  since: '14'
  error: 'error: implicit declaration of function'
  generic: true
  was_warning: true
  reason: GCC 14 rejects calls to undeclared functions, which earlier versions only warned of.
  fix: Include the header that declares the function, or build with -fpermissive.
  link: https://gcc.gnu.org/gcc-14/porting_to.html
  sample: "main.c:5:3: error: implicit declaration of function 'foo' [-Wimplicit-function-declaration]"

- component: [gcc]
  since: '14'
  error: 'error: .*(incompatible pointer type|\[-Wincompatible-pointer-types\])'
  generic: true
  was_warning: true
  reason: GCC 14 rejects conversions between incompatible pointer types, which earlier versions only warned of.
  fix: Correct the types, or build with -Wno-error=incompatible-pointer-types.
  link: https://gcc.gnu.org/gcc-14/porting_to.html
  sample: "table.c:48:20: error: initialization of 'char *' from incompatible pointer type 'int *' [-Wincompatible-pointer-types]"

- component: [gcc]
  since: '14'
  error: 'error: .*\[-Wint-conversion\]'
  generic: true
  was_warning: true
  reason: GCC 14 rejects implicit conversions between pointers and integers, which earlier versions only warned about.
  fix: Correct the types, or build with -Wno-error=int-conversion.
  link: https://gcc.gnu.org/gcc-14/porting_to.html
  sample: "hash.c:17:11: error: initialization of 'int' from 'char *' makes integer from pointer without a cast [-Wint-conversion]"

- component: [gcc]
  since: '14'
  error: 'error: .*\[-W(implicit-int|declaration-missing-parameter-type)\]'
  reason: GCC 14 rejects declarations that omit a type, which defaulted to int in earlier versions.
  fix: Write the type, or build with -fpermissive.
  link: https://gcc.gnu.org/gcc-14/porting_to.html
  sample: "main.c:8:1: error: return type defaults to 'int' [-Wimplicit-int]"

- component: [gcc]
  since: '14'
  error: 'error: ''return'' with (a|no) value.*\[-Wreturn-mismatch\]'
  reason: GCC 14 rejects a return statement that does not match the function's return type.
  fix: Correct the return statement, or build with -fpermissive.
  link: https://gcc.gnu.org/gcc-14/porting_to.html
  sample: "draw.c:73:9: error: 'return' with no value, in function returning non-void [-Wreturn-mismatch]"

- component: [gcc]
  since: '14'
  error: '''(find_if|remove_if|copy_n|any_of|all_of|none_of|sort|reverse|transform|for_each|clamp)'' is not a member of ''std'''
  reason: Fewer standard headers include <algorithm> indirectly in GCC 14.
  fix: Include <algorithm>.
  link: https://gcc.gnu.org/gcc-14/porting_to.html
  sample: "index.cpp:33:20: error: 'find_if' is not a member of 'std'; did you mean 'find'?"

- component: [gcc]
  since: '14'
  error: '\[-Werror=(calloc-transposed-args|alloc-size|template-id-cdtor)\]'
  reason: GCC 14 adds this warning to the usual warning flags, and the build treats warnings as errors.
  fix: Correct the code, or build without -Werror.
  link: https://gcc.gnu.org/gcc-14/changes.html
  sample: "pool.c:19:30: error: 'calloc' sizes specified with 'sizeof' in the earlier argument and not in the later argument [-Werror=calloc-transposed-args]"

- component: [gcc]
  since: '14'
  error: '''u?int(_fast|_least)?(8|16|32|64|ptr|max)_t'' (does not name a type|has not been declared|was not declared|in namespace ''std'' does not name|is not a member of ''std'')'
  reason: Fewer standard headers include <cstdint> indirectly in GCC 14.
  fix: Include <cstdint>.
  link: https://gcc.gnu.org/gcc-14/porting_to.html
  sample: "frame.h:9:10: error: 'int32_t' in namespace 'std' does not name a type"

- component: [gcc]
  since: '15'
  error: '\.[ch]:\d+:\d+: error: .*''(constexpr|nullptr|typeof_unqual|thread_local)'''
  reason: GCC 15 defaults to C23, where constexpr, nullptr and thread_local are keywords.
  fix: Rename the identifier, or build with -std=gnu17.
  link: https://gcc.gnu.org/gcc-15/porting_to.html
  sample: "scan.c:20:1: error: 'constexpr' in empty declaration"

- component: [gcc]
  since: '15'
  error: 'too many arguments to function .*; expected 0, have \d|''[^'']*\(\*\)\(void\)''.* from incompatible pointer type|expected ''[^'']*\(\*\)\(void\)''.* but argument is of type'
  reason: GCC 15 defaults to C23, where an empty parameter list means that the function takes no arguments.
  fix: Write the parameters in the declaration, or build with -std=gnu17.
  link: https://gcc.gnu.org/gcc-15/porting_to.html
  sample: "menu.c:52:5: error: too many arguments to function 'redraw'; expected 0, have 1"

- component: [gcc]
  since: '15'
  error: 'error: (conflicting types for ''[^'']+''; have ''[^'']*\(|number of arguments doesn''t match prototype|passing argument \d+ of ''[^'']+'' from incompatible pointer type)'
  generic: true
  reason: GCC 15 defaults to C23, where a declaration with empty parentheses no longer matches a function that has parameters.
  fix: Give the declaration its full prototype, or build with -std=gnu17.
  link: https://gcc.gnu.org/gcc-15/porting_to.html
  sample: "edit.c:90:6: error: conflicting types for 'refresh'; have 'void(int)'"

- component: [gcc]
  since: '15'
  error: '''bool'' cannot be (defined via ''typedef''|used here)|cannot use keyword ''(true|false)'' as enumeration constant|error: expected .* before ''(bool|true|false|nullptr|constexpr)''$'
  reason: GCC 15 defaults to C23, where bool, true, false, nullptr and constexpr are keywords.
  fix: Use <stdbool.h> or another name, or build with -std=gnu17.
  link: https://gcc.gnu.org/gcc-15/porting_to.html
  sample: "types.h:14:13: error: 'bool' cannot be defined via 'typedef'"

- component: [gcc]
  since: '15'
  error: '''u?int(_fast|_least)?(8|16|32|64|ptr|max)_t'' (does not name a type|has not been declared|was not declared|in namespace ''std'' does not name|is not a member of ''std'')'
  reason: Fewer standard headers include <cstdint> indirectly in GCC 15.
  fix: Include <cstdint>.
  link: https://gcc.gnu.org/gcc-15/porting_to.html
  sample: "clock.h:21:12: error: 'uint64_t' was not declared in this scope"

- component: [gcc]
  since: '15'
  error: 'error: .*\[-Wtemplate-body\]'
  reason: GCC 15 reports more errors in templates that are never instantiated.
  fix: Correct the template, or build with -Wno-template-body.
  link: https://gcc.gnu.org/gcc-15/porting_to.html
  sample: "ring.h:64:26: error: 'struct Ring<T>' has no member named 'clear' [-Wtemplate-body]"

- component: [gcc]
  since: '15'
  error: '\[-Werror=unterminated-string-initialization\]'
  reason: GCC 15 warns under -Wextra when a string fills an array and omits its NUL terminator.
  fix: Enlarge the array, or give it the nonstring attribute.
  link: https://gcc.gnu.org/gcc-15/changes.html
  sample: "hex.c:6:29: error: initializer-string for array of 'char' truncates NUL terminator but destination lacks 'nonstring' attribute (17 chars into 16 available) [-Werror=unterminated-string-initialization]"

- component: [gcc]
  since: '15'
  error: '\[-Werror=old-style-definition\]'
  generic: true
  reason: GCC 15 defaults to C23 and so enables the warning about K&R function definitions.
  fix: Use a prototype in the definition, or build with -std=gnu17.
  link: https://gcc.gnu.org/gcc-15/porting_to.html
  sample: "scan.c:30:5: error: old-style function definition [-Werror=old-style-definition]"

- component: [gcc]
  since: '16'
  error: '\[-Werror=unused-but-set-(variable|parameter)=\]'
  reason: GCC 16 no longer counts incrementing a variable as using it.
  fix: Remove the variable, or build with -Wunused-but-set-variable=1.
  link: https://gcc.gnu.org/gcc-16/porting_to.html
  sample: "walk.c:12:9: error: variable 'count' set but not used [-Werror=unused-but-set-variable=]"

- component: [gcc]
  since: '16'
  error: 'error: .*(conver(t|sion).*char8_t|before ''(concept|requires)''|C\+\+20 concept definition syntax|''class std::allocator<.*>''.* has no member named ''(construct|destroy)''|'' in ''class std::allocator<.*>'' does not name a)'
  reason: GCC 16 defaults to C++20, which adds keywords, gives u8 literals their own type and drops members of std::allocator.
  fix: Port the code to C++20, or build with -std=gnu++17.
  link: https://gcc.gnu.org/gcc-16/porting_to.html
  sample: "label.cpp:7:20: error: invalid conversion from 'const char8_t*' to 'const char*' [-fpermissive]"

- component: [gcc]
  since: '14'
  direction: down
  error: 'unrecognized command.line option ''-(std=(c|gnu)23|fhardened)'''
  reason: GCC 14 is the first version with this option.
  fix: Use GCC 14 or later, or drop the option (C23 is -std=gnu2x in earlier versions).
  link: https://gcc.gnu.org/gcc-14/changes.html
  sample: "gcc: error: unrecognized command-line option '-std=c23'; did you mean '-std=c2x'?"

- component: [gcc]
  since: '13'
  direction: down
  error: 'fatal error: format: No such file'
  reason: The <format> header was added in GCC 13.
  fix: Use GCC 13 or later, or the fmt library.
  link: https://gcc.gnu.org/gcc-13/changes.html
  sample: "log.cpp:3:10: fatal error: format: No such file or directory"

- component: [gcc]
  since: '13'
  direction: down
  error: 'version [`'']GLIBCXX_3\.4\.3[12]'' not found'
  reason: The program was built against the libstdc++ of GCC 13 or later, and an older one was loaded.
  fix: Install a newer libstdc++, or rebuild the program with the older compiler.
  link: https://gcc.gnu.org/onlinedocs/libstdc++/manual/abi.html
  sample: "./tool: /lib/x86_64-linux-gnu/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by ./tool)"

- component: [gcc]
  since: '12'
  error: 'gcc versions later than 11 are not supported'
  reason: This CUDA toolkit accepts no host compiler newer than GCC 11.
  fix: Update CUDA, or point nvcc at an older GCC with -ccbin.
  link: https://docs.nvidia.com/cuda/cuda-installation-guide-linux/
  sample: "host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than 11 are not supported!"

- component: [gcc]
  since: '13'
  error: 'gcc versions later than 12 are not supported'
  reason: This CUDA toolkit accepts no host compiler newer than GCC 12.
  fix: Update CUDA, or point nvcc at an older GCC with -ccbin.
  link: https://docs.nvidia.com/cuda/cuda-installation-guide-linux/
  sample: "host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than 12 are not supported!"

- component: [gcc]
  since: '14'
  error: 'gcc versions later than 13 are not supported'
  reason: This CUDA toolkit accepts no host compiler newer than GCC 13.
  fix: Update CUDA, or point nvcc at an older GCC with -ccbin.
  link: https://docs.nvidia.com/cuda/cuda-installation-guide-linux/
  sample: "host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 13 are not supported!"

- component: [gcc]
  since: '15'
  error: 'gcc versions later than 14 are not supported'
  reason: This CUDA toolkit accepts no host compiler newer than GCC 14.
  fix: Update CUDA, or point nvcc at an older GCC with -ccbin.
  link: https://docs.nvidia.com/cuda/cuda-installation-guide-linux/
  sample: "host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 14 are not supported!"

- component: [gcc]
  since: '16'
  error: 'gcc versions later than 15 are not supported'
  reason: This CUDA toolkit accepts no host compiler newer than GCC 15.
  fix: Update CUDA, or point nvcc at an older GCC with -ccbin.
  link: https://docs.nvidia.com/cuda/cuda-installation-guide-linux/
  sample: "host_config.h:137:2: error: #error -- unsupported GNU version! gcc versions later than 15 are not supported!"

- component: [gcc]
  since: '11'
  direction: down
  error: 'version [`'']GLIBCXX_3\.4\.29'' not found'
  reason: The program was built against the libstdc++ of GCC 11 or later, and an older one was loaded.
  fix: Install a newer libstdc++, or rebuild the program with the older compiler.
  link: https://gcc.gnu.org/onlinedocs/libstdc++/manual/abi.html
  sample: "./tool: /lib/x86_64-linux-gnu/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by ./tool)"

- component: [gcc]
  since: '12'
  direction: down
  error: 'version [`'']GLIBCXX_3\.4\.30'' not found'
  reason: The program was built against the libstdc++ of GCC 12 or later, and an older one was loaded.
  fix: Install a newer libstdc++, or rebuild the program with the older compiler.
  link: https://gcc.gnu.org/onlinedocs/libstdc++/manual/abi.html
  sample: "./tool: /lib/x86_64-linux-gnu/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by ./tool)"

- component: [gcc]
  since: '14'
  direction: down
  error: 'version [`''](GLIBCXX_3\.4\.33|CXXABI_1\.3\.15)'' not found'
  reason: The program was built against the libstdc++ of GCC 14 or later, and an older one was loaded.
  fix: Install a newer libstdc++, or rebuild the program with the older compiler.
  link: https://gcc.gnu.org/onlinedocs/libstdc++/manual/abi.html
  sample: "./tool: /lib/x86_64-linux-gnu/libstdc++.so.6: version `CXXABI_1.3.15' not found (required by ./tool)"

- component: [clang]
  since: '15'
  error: 'error: incompatible (pointer to integer|integer to pointer) conversion'
  generic: true
  was_warning: true
  reason: Clang 15 rejects implicit conversions between pointers and integers, which earlier versions only warned about.
  fix: Correct the types, or build with -Wno-error=int-conversion.
  link: https://releases.llvm.org/15.0.0/tools/clang/docs/ReleaseNotes.html
  sample: "hash.c:17:9: error: incompatible pointer to integer conversion initializing 'int' with an expression of type 'char *' [-Wint-conversion]"

- component: [clang]
  since: '15'
  error: 'error: a function (declaration|definition) without a prototype is deprecated in all versions of C'
  reason: Clang 15 warns about more functions without prototypes, and the build treats warnings as errors.
  fix: Write the parameters, or (void) where there are none.
  link: https://releases.llvm.org/15.0.0/tools/clang/docs/ReleaseNotes.html
  sample: "init.c:11:10: error: a function declaration without a prototype is deprecated in all versions of C [-Werror,-Wstrict-prototypes]"

- component: [clang]
  since: '16'
  error: 'error: call to undeclared (library )?function'
  generic: true
  was_warning: true
  reason: Clang 16 rejects calls to undeclared functions, which earlier versions only warned about.
  fix: Include the header that declares the function, or build with -Wno-error=implicit-function-declaration.
  link: https://releases.llvm.org/16.0.0/tools/clang/docs/ReleaseNotes.html
  sample: "main.c:5:3: error: call to undeclared function 'foo'; ISO C99 and later do not support implicit function declarations [-Wimplicit-function-declaration]"

- component: [clang]
  since: '16'
  error: 'error: .*ISO C99 and later do not support implicit int'
  reason: Clang 16 rejects declarations that omit a type, which defaulted to int in earlier versions.
  fix: Write the type, or build with -Wno-error=implicit-int.
  link: https://releases.llvm.org/16.0.0/tools/clang/docs/ReleaseNotes.html
  sample: "main.c:8:1: error: type specifier missing, defaults to 'int'; ISO C99 and later do not support implicit int [-Wimplicit-int]"

- component: [clang]
  since: '16'
  error: 'error: incompatible function pointer types'
  generic: true
  was_warning: true
  reason: Clang 16 rejects conversions between incompatible function pointer types.
  fix: Correct the signature, or build with -Wno-error=incompatible-function-pointer-types.
  link: https://releases.llvm.org/16.0.0/tools/clang/docs/ReleaseNotes.html
  sample: "hook.c:24:8: error: incompatible function pointer types initializing 'void (*)(char *)' with an expression of type 'void (int)' [-Wincompatible-function-pointer-types]"

- component: [clang]
  since: '16'
  error: 'error: .*\[-Wenum-constexpr-conversion\]'
  reason: Clang 16 rejects constant expressions that cast an out-of-range value to an enumeration.
  fix: Give the enumeration a fixed underlying type, or update the library that does the cast.
  link: https://releases.llvm.org/16.0.0/tools/clang/docs/ReleaseNotes.html
  sample: "flags.h:15:28: error: integer value -1 is outside the valid range of values [0, 3] for this enumeration type [-Wenum-constexpr-conversion]"

- component: [clang]
  since: '16'
  error: 'error: ISO C\+\+17 does not allow (''register'' storage class|dynamic exception spec)'
  reason: Clang 16 defaults to C++17, which has neither register nor throw(...) specifications.
  fix: Remove them, or build with -std=gnu++14.
  link: https://releases.llvm.org/16.0.0/tools/clang/docs/ReleaseNotes.html
  sample: "lexer.cpp:88:5: error: ISO C++17 does not allow 'register' storage class specifier [-Wregister]"

- component: [clang]
  since: '16'
  error: 'no template named ''(unary|binary)_function'' in namespace ''std'''
  reason: Clang 16 defaults to C++17, where libc++ has neither std::unary_function nor std::binary_function.
  fix: Stop deriving from them, or update the library that does.
  link: https://releases.llvm.org/15.0.0/projects/libcxx/docs/ReleaseNotes.html
  sample: "order.h:10:22: error: no template named 'unary_function' in namespace 'std'; did you mean '__unary_function'?"

- component: [apple-clang]
  since: '15'
  error: 'no template named ''(unary|binary)_function'' in namespace ''std'''
  reason: The libc++ of Xcode 15 has neither std::unary_function nor std::binary_function in C++17 and later.
  fix: Stop deriving from them, or update the library that does.
  link: https://developer.apple.com/documentation/xcode-release-notes/xcode-15-release-notes
  sample: "order.h:10:22: error: no template named 'unary_function' in namespace 'std'; did you mean '__unary_function'?"

- component: [apple-clang]
  since: '17'
  error: 'implicit instantiation of undefined template ''std::(__1::)?char_traits<'
  reason: The libc++ of Xcode 16.3 defines std::char_traits for character types only.
  fix: Use a vector or a string of a character type, or update the library that instantiates the template.
  link: https://developer.apple.com/documentation/xcode-release-notes/xcode-16_3-release-notes
  sample: "/usr/include/c++/v1/string_view:300:42: error: implicit instantiation of undefined template 'std::char_traits<unsigned char>'"

- component: [apple-clang]
  since: '21'
  error: 'call to consteval function ''fmt::.*FMT_COMPILE_STRING'
  reason: In C++20 mode, the compiler of Xcode 26.4 rejects the FMT_STRING macro of older versions of fmt.
  fix: Use fmt 11.2 or later, or compile fmt with -std=c++17.
  sample: "fmt/format-inl.h:59:24: error: call to consteval function 'fmt::basic_format_string<char, const char (&)[7], int &>::basic_format_string<FMT_COMPILE_STRING, 0>' is not a constant expression"

- component: [clang]
  since: '19'
  error: 'error: .*-Wmissing-template-arg-list-after-template-kw\]'
  reason: Clang 19 requires an argument list after a name introduced by the template keyword.
  fix: Drop the keyword, or add <> after the name.
  link: https://releases.llvm.org/19.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "visit.h:37:21: error: a template argument list is expected after a name prefixed by the template keyword [-Wmissing-template-arg-list-after-template-kw]"

- component: [clang]
  since: '19'
  error: 'implicit instantiation of undefined template ''std::(__1::)?char_traits<'
  reason: Version 19 of libc++ defines std::char_traits for character types only.
  fix: Use a vector, or a string of a character type.
  link: https://libcxx.llvm.org/ReleaseNotes/19.html
  sample: "/usr/include/c++/v1/string:820:42: error: implicit instantiation of undefined template 'std::char_traits<unsigned char>'"

- component: [clang]
  since: '19'
  error: '\[-Werror,-Wcast-function-type-mismatch\]'
  reason: Clang 19 adds this warning to -Wextra, and the build treats warnings as errors.
  fix: Correct the code, or build without -Werror.
  link: https://releases.llvm.org/19.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "hook.cpp:12:10: error: cast from 'void (*)(int)' to 'void (*)(int, int)' converts to incompatible function type [-Werror,-Wcast-function-type-mismatch]"

- component: [clang]
  since: '20'
  error: 'note: integer value -?\d+ is outside the valid range of values'
  reason: Clang 20 no longer lets a flag allow out-of-range enumeration values in constant expressions.
  fix: Give the enumeration a fixed underlying type, or update the library that does the cast.
  link: https://releases.llvm.org/20.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "flags.cpp:15:3: error: non-type template argument is not a constant expression\n   15 | S<(Mode)-1> s;\n      |   ^~~~~~~~\nflags.cpp:15:3: note: integer value -1 is outside the valid range of values [0, 3] for the enumeration type 'Mode'"

- component: [clang]
  since: '20'
  error: '\[-Werror,-W(nontrivial-memcall|deprecated-literal-operator)\]'
  reason: Clang 20 enables this warning with the usual warning flags, and the build treats warnings as errors.
  fix: Correct the code, or build without -Werror.
  link: https://releases.llvm.org/20.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "units.h:8:16: error: identifier '_km' preceded by whitespace in a literal operator declaration is deprecated [-Werror,-Wdeprecated-literal-operator]"

- component: [clang]
  since: '20'
  error: 'call to consteval function ''fmt::.*FMT_COMPILE_STRING'
  reason: In C++20 mode, Clang 20 rejects the FMT_STRING macro of older versions of fmt.
  fix: Use fmt 11.2 or later, or compile fmt with -std=c++17.
  sample: "fmt/format-inl.h:59:24: error: call to consteval function 'fmt::basic_format_string<char, const char (&)[7], int &>::basic_format_string<FMT_COMPILE_STRING, 0>' is not a constant expression"

- component: [clang]
  since: '21'
  error: '\[-Werror,-W(default-const-init-(field|var)-unsafe|uninitialized-const-pointer)\]'
  reason: Clang 21 warns about more uninitialized objects, and the build treats warnings as errors.
  fix: Initialize the object, or build without -Werror.
  link: https://releases.llvm.org/21.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "sum.c:14:11: error: variable 'seed' is uninitialized when passed as a const pointer argument here [-Werror,-Wuninitialized-const-pointer]"

- component: [clang]
  since: '21'
  error: '\[-Werror,-W(character-conversion|unterminated-string-initialization)\]'
  reason: Clang 21 adds this warning to the usual warning flags, and the build treats warnings as errors.
  fix: Correct the code, or build without -Werror.
  link: https://releases.llvm.org/21.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "text.cpp:30:12: error: implicit conversion from 'char8_t' to 'char32_t' may change the meaning of the represented code unit [-Werror,-Wcharacter-conversion]"

- component: [clang]
  since: '22'
  error: 'error: incompatible pointer types .*\[-Wincompatible-pointer-types\]'
  generic: true
  was_warning: true
  reason: Clang 22 rejects conversions between incompatible pointer types, which earlier versions only warned about.
  fix: Correct the types, or build with -Wno-error=incompatible-pointer-types.
  link: https://releases.llvm.org/22.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "table.c:48:11: error: incompatible pointer types initializing 'char *' with an expression of type 'int *' [-Wincompatible-pointer-types]"

- component: [clang]
  since: '22'
  error: 'error: ''__COUNTER__'' is a C2y extension'
  reason: Clang 22 warns about __COUNTER__ under -pedantic, and the build treats warnings as errors.
  fix: Build with -Wno-c2y-extensions.
  link: https://releases.llvm.org/22.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "ids.cpp:4:9: error: '__COUNTER__' is a C2y extension [-Werror,-Wc2y-extensions]"

- component: [clang]
  since: '23'
  error: '\[-Werror,-Wunused-but-set-global\]'
  reason: Clang 23 warns about static global variables that are set but not used, and the build treats warnings as errors.
  fix: Remove the variable, or build with -Wno-unused-but-set-global.
  link: https://releases.llvm.org/23.1.0/tools/clang/docs/ReleaseNotes.html
  sample: "stats.cpp:5:12: error: variable 'total' set but not used [-Werror,-Wunused-but-set-global]"

- component: [cuda, nvcc, cuda-nvcc]
  since: '12'
  error: 'Unsupported gpu architecture ''(compute|sm)_3[57]''|Value ''(compute|sm)_3[57]'' is not defined for option ''gpu-architecture'''
  reason: CUDA 12 cannot compile for Kepler GPUs.
  fix: Remove architectures 35 and 37 from the list of targets.
  link: https://docs.nvidia.com/cuda/cuda-toolkit-release-notes/
  sample: "nvcc fatal   : Unsupported gpu architecture 'compute_35'"

- component: [cuda, nvcc, cuda-nvcc]
  since: '13'
  error: 'Unsupported gpu architecture ''(compute|sm)_(5\d|6\d|7[02])'''
  reason: CUDA 13 cannot compile for Maxwell, Pascal or Volta GPUs.
  fix: Remove architectures below 75 from the list of targets, or stay on CUDA 12.
  link: https://docs.nvidia.com/cuda/cuda-toolkit-release-notes/
  sample: "nvcc fatal   : Unsupported gpu architecture 'compute_70'"
