- component: [openssl]
  since: '1.1.0'
  error: 'incomplete (type|typedef) ''(RSA|DSA|DH|BIO|X509|SSL|SSL_CTX|EVP_PKEY|EVP_MD_CTX|EVP_CIPHER_CTX|HMAC_CTX)\b|''(EVP_MD_CTX|EVP_CIPHER_CTX|HMAC_CTX) \w+'' has incomplete type'
  reason: OpenSSL 1.1.0 makes most of its structures opaque.
  fix: Allocate them with their constructors and use the accessor functions.
  link: https://wiki.openssl.org/index.php/OpenSSL_1.1.0_Changes
  sample: "key.c:33:12: error: invalid use of incomplete typedef 'RSA' {aka 'struct rsa_st'}"

- component: [openssl]
  since: '3.0'
  error: 'error: .* is deprecated: Since OpenSSL 3\.0'
  reason: OpenSSL 3 deprecates its low-level functions, and the build treats warnings as errors.
  fix: Use the EVP functions, or build with -Wno-error=deprecated-declarations.
  link: https://docs.openssl.org/3.0/man7/migration_guide/
  sample: "key.c:20:5: error: 'RSA_new' is deprecated: Since OpenSSL 3.0 [-Werror=deprecated-declarations]"

- component: [openssl]
  since: '3.0'
  error: '(error: .*''|undefined reference to [`'']|undefined symbol: )(FIPS_mode(_set)?|RSA_SSLV23_PADDING|ERR_GET_FUNC)\b'
  reason: OpenSSL 3 removes this name.
  fix: Drop its use, or take the replacement from the migration guide.
  link: https://docs.openssl.org/3.0/man7/migration_guide/
  sample: "pad.c:15:19: error: 'RSA_SSLV23_PADDING' undeclared (first use in this function)"

- component: [openssl]
  since: '3.0'
  error: 'digital envelope routines:\w*:unsupported'
  reason: OpenSSL 3 moves old algorithms such as MD4, RC4 and Blowfish to a provider that is not loaded by default.
  fix: Use a current algorithm, or load the legacy provider.
  link: https://docs.openssl.org/3.0/man7/migration_guide/
  sample: "error:0308010C:digital envelope routines::unsupported"

- component: [openssl]
  since: '4.0'
  error: 'incomplete (typedef|type|definition of type) ''.*asn1_string_st'
  reason: OpenSSL 4 makes ASN1_STRING and its aliases opaque.
  fix: Call ASN1_STRING_get0_data, ASN1_STRING_length and ASN1_STRING_type.
  link: https://github.com/openssl/openssl/releases/tag/openssl-4.0.0
  sample: "cert.c:42:17: error: invalid use of incomplete typedef 'ASN1_OCTET_STRING' {aka 'struct asn1_string_st'}"

- component: [openssl]
  since: '4.0'
  error: 'undefined (reference to [`'']|symbol: )ENGINE_(by_id|init|finish|free|load_\w+|set_default|ctrl\w*|register_\w+)\b'
  reason: OpenSSL 4 removes the ENGINE API.
  fix: Use providers, or compile the calls only if OPENSSL_NO_ENGINE is not defined.
  link: https://github.com/openssl/openssl/releases/tag/openssl-4.0.0
  sample: "keys.c:(.text+0xf): undefined reference to `ENGINE_by_id'"

- component: [openssl]
  since: '4.0'
  error: 'invalid conversion from ''const X509_(NAME|EXTENSION)\*'''
  reason: The X.509 accessor functions of OpenSSL 4 return const pointers.
  fix: Store the result in a const pointer.
  link: https://github.com/openssl/openssl/releases/tag/openssl-4.0.0
  sample: "cert.cpp:18:42: error: invalid conversion from 'const X509_NAME*' {aka 'const X509_name_st*'} to 'X509_NAME*' {aka 'X509_name_st*'} [-fpermissive]"

- component: [ffmpeg]
  since: '5.0'
  error: '''AVStream''.* has no member named ''codec''|no member named ''codec'' in ''(struct )?AVStream''|(error: .*''|undefined reference to [`''])(av_register_all|avcodec_register_all|avcodec_(de|en)code_(video2|audio[24])|av_free_packet|avpicture_\w+)'''
  reason: FFmpeg 5 removes AVStream.codec, registration and the old calls for decoding and encoding.
  fix: Use codecpar and the send and receive functions.
  link: https://github.com/FFmpeg/FFmpeg/blob/master/doc/APIchanges
  sample: "play.c:57:24: error: 'AVStream' has no member named 'codec'"

- component: [ffmpeg]
  since: '5.0'
  error: 'invalid conversion from ''const AV(Codec|InputFormat|OutputFormat) ?\*'''
  reason: FFmpeg 5 returns const pointers to codecs and formats.
  fix: Keep the result in a const pointer.
  link: https://github.com/FFmpeg/FFmpeg/blob/master/doc/APIchanges
  sample: "play.cpp:44:42: error: invalid conversion from 'const AVCodec*' to 'AVCodec*' [-fpermissive]"

- component: [ffmpeg]
  since: '7.0'
  error: '''AV(CodecContext|CodecParameters|Frame)''.* has no member named ''(channels|channel_layout)''|no member named ''(channels|channel_layout)'' in ''(struct )?AV|error: .*''(av_get_default_channel_layout|av_get_channel_layout_nb_channels|swr_alloc_set_opts)'''
  reason: FFmpeg 7 removes the old interface for channel layouts.
  fix: Use ch_layout and the av_channel_layout functions.
  link: https://github.com/FFmpeg/FFmpeg/blob/master/doc/APIchanges
  sample: "audio.c:81:19: error: 'AVCodecContext' has no member named 'channels'"

- component: [ffmpeg]
  since: '8.0'
  error: '(error: .*''|undefined reference to [`''])(avcodec_close|FF_PROFILE_\w+)''|''AV(Frame|CodecContext)''.* has no member named ''(key_frame|interlaced_frame|top_field_first|pkt_pos|pkt_size|ticks_per_frame)''|libavcodec/avfft\.h(: No such file|'' file not found)'
  reason: FFmpeg 8 removes avcodec_close, avfft.h, the FF_PROFILE names and several fields.
  fix: Use avcodec_free_context, av_tx, the AV_PROFILE names and the frame's flags.
  link: https://github.com/FFmpeg/FFmpeg/blob/master/doc/APIchanges
  sample: "play.c:140:5: error: implicit declaration of function 'avcodec_close' [-Wimplicit-function-declaration]"

- component: [ffmpeg]
  since: '9.0'
  error: 'AVCodec''.* has no member named ''(pix_fmts|sample_fmts|supported_samplerates|supported_framerates|ch_layouts)''|no member named ''(pix_fmts|sample_fmts|supported_samplerates|supported_framerates|ch_layouts)'' in ''(struct )?AVCodec''|error: .*''av_opt_set_int_list'''
  reason: FFmpeg 9 removes av_opt_set_int_list and the lists of supported formats in AVCodec.
  fix: Use av_opt_set_array and avcodec_get_supported_config.
  link: https://github.com/FFmpeg/FFmpeg/blob/master/doc/APIchanges
  sample: "encode.c:64:25: error: 'AVCodec' has no member named 'pix_fmts'"

- component: [boost]
  since: '1.70'
  error: 'no member named ''get_io_service'''
  reason: Boost 1.70 removes get_io_service from Asio's objects.
  fix: Use get_executor.
  link: https://www.boost.org/releases/1.70.0/
  sample: "server.cpp:52:19: error: 'class boost::asio::ip::tcp::acceptor' has no member named 'get_io_service'"

- component: [boost]
  since: '1.85'
  error: 'boost/filesystem/convenience\.hpp(: No such file|'' file not found)|boost::filesystem::path''.* has no member named ''(leaf|branch_path|is_complete|normalize)''|''(extension|basename|change_extension|is_regular|complete|copy_directory)'' is not a member of ''boost::filesystem''|''(boost::filesystem|fs)::copy_option'' has not been declared'
  reason: Boost 1.85 removes the long-deprecated parts of Boost.Filesystem.
  fix: Use the current names, such as filename, parent_path and copy_options.
  link: https://www.boost.org/releases/1.85.0/
  sample: "files.cpp:29:17: error: 'class boost::filesystem::path' has no member named 'leaf'"

- component: [boost]
  since: '1.87'
  error: '''io_service'' (in namespace|is not a member of) ''boost::asio''|''boost::asio::io_service'' has not been declared|boost/asio/io_service\.hpp(: No such file|'' file not found)|''(from_string|query|iterator)'' (is not a member of|in) ''(class )?boost::asio::ip::'
  reason: Boost 1.87 removes io_service and other long-deprecated parts of Asio.
  fix: Use io_context, make_address and the current form of resolve.
  link: https://www.boost.org/releases/1.87.0/
  sample: "server.h:18:18: error: 'io_service' in namespace 'boost::asio' does not name a type"

- component: [boost]
  since: '1.88'
  error: '''(child|ipstream|opstream|std_out|std_err|std_in|search_path|system)'' (in namespace|is not a member of) ''(boost::process|bp)'''
  reason: From Boost 1.88, boost/process.hpp includes version 2 of Boost.Process.
  fix: Port to version 2, or include the headers under boost/process/v1.
  link: https://www.boost.org/releases/1.88.0/
  sample: "run.cpp:14:21: error: 'child' in namespace 'boost::process' does not name a type"

- component: [boost]
  since: '1.89'
  error: 'provided by "boost_system"|boost_systemConfig\.cmake|Could NOT find Boost \(missing: system\)|cannot find -lboost_system'
  reason: Boost 1.89 removes the stub library of Boost.System, which needs only headers.
  fix: Remove system from the components to find and link.
  link: https://www.boost.org/releases/1.89.0/
  sample: "CMake Error at /usr/lib/cmake/Boost-1.89.0/BoostConfig.cmake:141 (find_package):\n  Could not find a package configuration file provided by \"boost_system\""

- component: [fmt]
  since: '9'
  error: 'Cannot format an argument\. To make type T formattable'
  reason: From version 9, fmt no longer falls back on a type's stream operator.
  fix: Specialize fmt::formatter, or wrap the value in fmt::streamed.
  link: https://github.com/fmtlib/fmt/releases/tag/9.0.0
  sample: "/usr/include/fmt/core.h:1757:7: error: static assertion failed: Cannot format an argument. To make type T formattable provide a formatter<T> specialization"

- component: [fmt]
  since: '10'
  error: 'type_is_unformattable_for<|Cannot format an argument\. To make type T formattable'
  reason: From version 10, fmt no longer converts enumerations and other types implicitly.
  fix: Define format_as or a formatter, or cast the value.
  link: https://github.com/fmtlib/fmt/releases/tag/10.0.0
  sample: "/usr/include/fmt/core.h:1600:63: error: 'fmt::v10::detail::type_is_unformattable_for<Mode, char> _' has incomplete type"

- component: [fmt]
  since: '11'
  error: '''join'' is not a member of ''fmt''|no member named ''join'' in namespace ''fmt'''
  reason: Version 11 of fmt moves join to fmt/ranges.h.
  fix: Include <fmt/ranges.h>.
  link: https://github.com/fmtlib/fmt/releases/tag/11.0.0
  sample: "list.cpp:23:34: error: 'join' is not a member of 'fmt'"

- component: [fmt]
  since: '11'
  error: 'passing ''const fmt::v\d+::formatter<.*as ''this'' argument discards qualifiers'
  reason: Version 11 of fmt requires the format method of a formatter to be const.
  fix: Mark the method const.
  link: https://github.com/fmtlib/fmt/releases/tag/11.0.0
  sample: "/usr/include/fmt/base.h:1392:29: error: passing 'const fmt::v11::formatter<Point>' as 'this' argument discards qualifiers [-fpermissive]"

- component: [fmt]
  since: '12.2'
  error: '''format'' is not a member of ''fmt''|no member named ''format'' in namespace ''fmt'''
  reason: From fmt 12.2, fmt/core.h no longer declares fmt::format.
  fix: Include <fmt/format.h>.
  sample: "label.cpp:8:17: error: 'format' is not a member of 'fmt'"

- component: [icu]
  since: '68'
  error: '''(TRUE|FALSE)'' (was not declared|undeclared)|undeclared identifier ''(TRUE|FALSE)'''
  generic: true
  reason: ICU 68 no longer defines TRUE and FALSE.
  fix: Use true and false, or build with -DU_DEFINE_FALSE_AND_TRUE=1.
  link: https://icu.unicode.org/download/68
  sample: "text.cpp:40:16: error: 'TRUE' was not declared in this scope"

- component: [icu]
  since: '75'
  error: 'unicode/\w+\.h:\d+:\d+: error: .*(''auto''|is_same_v|is_convertible_v|enable_if_t|string_view)'
  reason: The C++ headers of ICU 75 need C++17.
  fix: Build with -std=c++17 or later.
  link: https://icu.unicode.org/download/75
  sample: "/usr/include/unicode/localpointer.h:561:26: error: 'auto' parameter not permitted in this context"

- component: [xml2]
  since: '2.12'
  error: 'invalid conversion from .*const _?xmlError|''xmlSetStructuredErrorFunc'' from incompatible pointer type|expected ''xmlStructuredErrorFunc''|incompatible function pointer types .*xmlStructuredErrorFunc'
  reason: From libxml2 2.12, errors are passed as const pointers.
  fix: Take const xmlError * in handlers and variables.
  link: https://gitlab.gnome.org/GNOME/libxml2/-/blob/master/NEWS
  sample: "load.cpp:26:36: error: invalid conversion from 'const xmlError*' {aka 'const _xmlError*'} to 'xmlError*' {aka '_xmlError*'} [-fpermissive]"

- component: [gtest, googletest]
  since: '1.13'
  error: '#error C\+\+ versions less than C\+\+14 are not supported'
  reason: GoogleTest 1.13 needs C++14.
  fix: Build with -std=c++14 or later.
  link: https://github.com/google/googletest/releases/tag/v1.13.0
  sample: "/usr/include/gtest/internal/gtest-port.h:270:2: error: #error C++ versions less than C++14 are not supported."

- component: [gtest, googletest]
  since: '1.17'
  error: '#error C\+\+ versions less than C\+\+17 are not supported'
  reason: GoogleTest 1.17 needs C++17.
  fix: Build with -std=c++17 or later.
  link: https://github.com/google/googletest/releases/tag/v1.17.0
  sample: "/usr/include/gtest/internal/gtest-port.h:273:2: error: #error C++ versions less than C++17 are not supported."

- component: [abseil, absl, abseil-cpp]
  since: '20230125'
  error: '"C\+\+ versions less than C\+\+14 are not supported\."'
  reason: Abseil 20230125 needs C++14.
  fix: Build with -std=c++14 or later.
  link: https://github.com/abseil/abseil-cpp/releases/tag/20230125.0
  sample: "/usr/include/absl/base/policy_checks.h:79:2: error: #error \"C++ versions less than C++14 are not supported.\""

- component: [abseil, absl, abseil-cpp]
  since: '20250512'
  error: '"C\+\+ versions less than C\+\+17 are not supported\."'
  reason: Abseil 20250512 needs C++17.
  fix: Build with -std=c++17 or later.
  link: https://github.com/abseil/abseil-cpp/releases/tag/20250512.0
  sample: "/usr/include/absl/base/policy_checks.h:81:2: error: #error \"C++ versions less than C++17 are not supported.\""

- component: [eigen, eigen3]
  since: '5.0'
  error: 'Eigen requires at least c\+\+14 support'
  reason: Eigen 5 needs C++14.
  fix: Build with -std=c++14 or later.
  link: https://gitlab.com/libeigen/eigen/-/releases/5.0.0
  sample: "/usr/include/eigen3/Eigen/src/Core/util/Macros.h:749:2: error: #error Eigen requires at least c++14 support."
