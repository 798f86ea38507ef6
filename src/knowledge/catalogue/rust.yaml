- component: [rustc]
  since: '1.69'
  error: 'E0793\]: reference to (packed field|field of packed \w+) is unaligned'
  reason: Rust 1.69 makes a reference to an unaligned packed field an error that cannot be allowed.
  fix: Copy the field or use read_unaligned, or update the crate.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error[E0793]: reference to packed field is unaligned"

- component: [rustc]
  since: '1.73'
  error: 'error: (assigning to `&T`|casting `&T` to `&mut T`) is undefined behavior'
  reason: Rust 1.73 denies casts from a shared reference to a mutable one by default.
  fix: Use UnsafeCell, or update the crate.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: assigning to `&T` is undefined behavior, consider using an `UnsafeCell`"

- component: [rustc]
  since: '1.77'
  error: 'error: creating a (shared|mutable) reference to mutable static'
  reason: Rust 1.77 warns of references to a mutable static, and the build denies warnings.
  fix: Use a raw pointer, an atomic or a lock.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: creating a shared reference to mutable static"

- component: [rustc]
  since: '1.77'
  error: 'error: fields? `\d+`.* never read'
  reason: Rust 1.77 warns of tuple fields that are never read, and the build denies warnings.
  fix: Remove the field, or allow dead_code on it.
  link: https://github.com/rust-lang/rust/pull/118297
  sample: "error: field `0` is never read"

- component: [rustc]
  since: '1.78'
  error: 'unknown feature `stdsimd`'
  reason: Nightly Rust 1.78 removes the stdsimd feature, which older versions of ahash enable.
  fix: Update the crate, or use stable Rust.
  link: https://github.com/rust-lang/rust/pull/117372
  sample: "error[E0635]: unknown feature `stdsimd`"

- component: [rustc]
  since: '1.80'
  error: 'type annotations needed for `Box<_>`'
  reason: Rust 1.80 adds implementations that break type inference in the time crate before 0.3.35.
  fix: Run cargo update -p time.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error[E0282]: type annotations needed for `Box<_>`"

- component: [rustc]
  since: '1.80'
  error: 'error: unexpected `cfg` condition (name|value)'
  reason: Rust 1.80 warns of cfg names and values that were not declared, and the build denies warnings.
  fix: Declare them under check-cfg in the lints table of Cargo.toml.
  link: https://blog.rust-lang.org/2024/05/06/check-cfg.html
  sample: "error: unexpected `cfg` condition name: `coverage`"

- component: [rustc]
  since: '1.82'
  error: 'error: use of deprecated type alias `std::panic::PanicInfo`'
  reason: Rust 1.82 deprecates std::panic::PanicInfo, and the build denies warnings.
  fix: Use PanicHookInfo.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: use of deprecated type alias `std::panic::PanicInfo`: use `PanicHookInfo` instead"

- component: [rustc]
  since: '1.83'
  error: 'error: non-local `(impl|macro_rules!)` definition'
  reason: Rust 1.83 warns of implementations written inside another item, and the build denies warnings.
  fix: Move the implementation, or update the macro that generates it.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: non-local `impl` definition, `impl` blocks should be written at the same level as their item"

- component: [rustc]
  since: '1.84'
  error: '[Cc]ould not find specification for target "wasm32-wasi"|does not support target ''wasm32-wasi'''
  reason: Rust 1.84 removes the old name of the wasm32-wasip1 target.
  fix: Build for wasm32-wasip1.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: error loading target specification: could not find specification for target \"wasm32-wasi\""

- component: [rustc]
  since: '1.85'
  error: 'error: function pointer comparisons do not produce meaningful results'
  reason: Rust 1.85 warns of comparisons between function pointers, and the build denies warnings.
  fix: Use std::ptr::fn_addr_eq.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: function pointer comparisons do not produce meaningful results since their addresses are not guaranteed to be unique"

- component: [rustc]
  since: '1.86'
  error: 'older versions of the `wasm-bindgen` crate are incompatible'
  reason: Rust 1.86 rejects versions of wasm-bindgen that rely on the old WebAssembly C ABI.
  fix: Run cargo update -p wasm-bindgen.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: older versions of the `wasm-bindgen` crate are incompatible with current versions of Rust; please update to `wasm-bindgen` v0.2.88"

- component: [rustc]
  since: '1.88'
  error: 'error: variables can be used directly in the `format!` string'
  reason: Clippy 1.88 enables uninlined_format_args by default, and the build denies warnings.
  fix: Run cargo clippy --fix, allow the lint, or update Rust.
  link: https://github.com/rust-lang/rust-clippy/pull/14160
  sample: "error: variables can be used directly in the `format!` string"

- component: [rustc]
  since: '1.89'
  error: 'error: (hiding|eliding|hiding or eliding) a lifetime that''s (elided|named) elsewhere is confusing'
  reason: Rust 1.89 warns when a signature writes one lifetime in two ways, and the build denies warnings.
  fix: Write the lifetime the same way in the parameters and the return type.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: hiding a lifetime that's elided elsewhere is confusing"

- component: [rustc]
  since: '1.89'
  error: 'error: implicit autoref creates a reference to the dereference of a raw pointer'
  reason: Rust 1.89 denies implicit references through raw pointers by default.
  fix: Take the reference explicitly, or use the methods of the raw pointer.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: implicit autoref creates a reference to the dereference of a raw pointer"

- component: [rustc]
  since: '1.91'
  error: 'error: trailing semicolon in macro used in expression position'
  reason: Rust 1.91 denies by default a macro that is used as an expression and ends in a semicolon.
  fix: Remove the semicolon from the macro, or update the crate.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: trailing semicolon in macro used in expression position"

- component: [rustc]
  since: '1.92'
  error: '\bfeature\(.*\bdoc_auto_cfg\b'
  reason: Nightly Rust 1.92 merges the doc_auto_cfg feature into doc_cfg.
  fix: Enable doc_cfg instead, or update the crate.
  link: https://github.com/rust-lang/rust/pull/138907
  sample: "error[E0557]: feature has been removed\n --> src/lib.rs:1:12\n  |\n1 | #![feature(doc_auto_cfg)]"

- component: [rustc]
  since: '1.93'
  error: 'error: direct cast of function item into an integer'
  reason: Rust 1.93 warns of casting a function item directly to an integer, and the build denies warnings.
  fix: Cast it to a pointer first.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: direct cast of function item into an integer"

- component: [rustc]
  since: '1.95'
  error: 'custom targets are unstable and require'
  reason: From Rust 1.95, JSON target specifications are an unstable feature.
  fix: Use nightly Rust with -Zunstable-options.
  link: https://doc.rust-lang.org/stable/releases.html
  sample: "error: error loading target specification: custom targets are unstable and require `-Zunstable-options`"

- component: [rustc]
  since: '1.100'
  error: 'E0277\]: the trait bound `!: '
  generic: true
  reason: From Rust 1.100, an unconstrained diverging expression has the never type instead of () in every edition.
  fix: Annotate the type as (), or update the crate.
  link: https://github.com/rust-lang/rust/pull/155499
  sample: "error[E0277]: the trait bound `!: Default` is not satisfied"

- component: [rustc, cargo]
  since: '1.78'
  direction: down
  error: 'lock file version 4 requires'
  reason: Cargo reads version 4 of Cargo.lock only from Rust 1.78.
  fix: Use Rust 1.78 or later, or regenerate the lock file with the older Cargo.
  link: https://doc.rust-lang.org/cargo/CHANGELOG.html
  sample: "error: failed to parse lock file at: /app/Cargo.lock\n\nCaused by:\n  lock file version 4 requires `-Znext-lockfile-bump`"

- component: [rustc, cargo]
  since: '1.85'
  direction: down
  error: 'feature `edition2024` is required|older than the `2024` edition'
  reason: The 2024 edition needs Rust 1.85.
  fix: Use Rust 1.85 or later, or pin an earlier version of the crate.
  link: https://doc.rust-lang.org/cargo/CHANGELOG.html
  sample: "error: failed to parse manifest at `/app/Cargo.toml`\n\nCaused by:\n  feature `edition2024` is required"
