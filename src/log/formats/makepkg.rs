use super::machine;
use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "makepkg",
    "makepkg and makechrootpkg, in any language: the package, the build date and the build status",
    RULES,
);

const RULES: &[Rule] = &[
    // The start and end messages have the same structure in every translation.
    Rule::at_start(r"==> ([^:]{4,50}): (\S+) (\S+-[\d.]+) \(([^)]*\d:\d\d[^)]*)\)", |context, captures| {
        let start_message = context.get_state::<StartMessage>().0.get_or_insert_with(|| captures[1].to_owned());
        if *start_message == captures[1] && &captures[1] != "Finished making" {
            context.outcome.start_harness();
            context.set_subject(&captures[2], &captures[3]);
            machine::add_date(context, &captures[4]);
        } else {
            context.set_result(true, captures);
        }
    })
    .sample(
        "==> Criando o pacote: a 1.2-1 (sex 10 mai 2024 10:00:00)\n\
         ==> Compilação concluída: a 1.2-1 (sex 10 mai 2024 10:01:00)",
        "subject a 1.2-1; source version 1.2-1; system date sex 10 mai 2024 10:00:00; success",
    ),
    Rule::at_start(r"==> [^:(]{4,30} (?:prepare|build|check|package\S*)\(\)\.\.\.", |context, _| {
        context.outcome.start_phase()
    })
    .sample("a.c:1:1: error: expected ';'\n==> Starting check()...", ""),
    Rule::at_start(
        r"==> (?:ERR|FEHLER|BŁĄD|ОШИБКА|错误)\S* ?: ?(A failure occurred|Build failed|.{0,40}\(\))?",
        |context, captures| {
            if captures[1].is_empty() {
                add_vague_error::<0>(context, captures);
            }
            context.set_failed(captures);
        },
    )
    .sample("==> ERROR: A failure occurred in build().", "failure wrapper"),
];

/// This log's translation of "Making package".
#[derive(Default)]
struct StartMessage(Option<String>);
