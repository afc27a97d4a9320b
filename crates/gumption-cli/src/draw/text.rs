//! An outline for the terminal, a line for each node. A state is a box that is open on its right.

use std::io::{self, Write};

use anstyle::Style;
use gumption_picture::{Card, Part, Picture, Role};

use super::nesting::{Visit, visits};
use crate::show::terminal::{DIM, paint};

pub(super) fn write(picture: &Picture, output: &mut impl Write) -> io::Result<()> {
    let (Picture { cards, roles, arrows }, children) = (picture, picture.children());
    // The lines that pass by on the left, and how much of them the children of each card have.
    let (mut margin, mut lengths) = (String::new(), Vec::new());
    for visit in visits(picture) {
        let index = match visit {
            Visit::Card(index) => index,
            Visit::End(index) => {
                if let Some(chart) = cards[index].parent.filter(|_| roles[index] != Role::Chart) {
                    writeln!(output, "{}", paint(DIM, format_args!("{}╰──", &margin[..lengths[chart]])))?;
                }
                continue;
            }
        };
        let card = &cards[index];
        margin.truncate(card.parent.map_or(0, |parent| lengths[parent]));
        if let Some(parent) = card.parent {
            let (branch, below) = match (cards[parent].is_reactive, children[parent].last() == Some(&index)) {
                _ if roles[parent] == Role::Chart => ("╭─ ", "│  "),
                (false, false) => ("├─ ", "│  "),
                (false, true) => ("└─ ", "   "),
                (true, false) => ("╠═ ", "║  "),
                (true, true) => ("╚═ ", "   "),
            };
            write!(output, "{}", paint(DIM, format_args!("{margin}{branch}")))?;
            margin += below;
        } else if index > 0 {
            writeln!(output)?;
        }
        lengths.push(margin.len());

        write_card(card, output)?;
        let is_first = roles[index] == Role::State { is_first: true };
        writeln!(output, "{}", if is_first { "  ◀─● start" } else { "" })?;
        for (arrow, number) in arrows[index].iter().zip(1..) {
            let is_last = number == arrows[index].len() && children[index].is_empty();
            let (fork, shaft) = (if is_last { '└' } else { '├' }, if arrow.is_urgent { '━' } else { '╌' });
            let (start, head) = (format!("{margin}{fork}{shaft}"), format!("{shaft}{shaft}▶"));
            let target = paint(card.look.terminal.bold(), &cards[arrow.to].parts[0].1);
            writeln!(output, "{} {} {} {target}", paint(DIM, start), arrow.label, paint(card.look.terminal, head))?;
        }
    }
    Ok(())
}

fn write_card(card: &Card, output: &mut impl Write) -> io::Result<()> {
    write!(output, "{}", paint(card.look.terminal, card.look.sign))?;
    card.parts.iter().try_for_each(|(part, text)| {
        let (gap, style) = match part {
            Part::Head => (" ", card.look.terminal.bold()),
            Part::Settings => ("  ", Style::new()),
            Part::Caption => ("  ", DIM.italic()),
            Part::Key => ("\n│  ", Style::new()),
        };
        write!(output, "{gap}{}", paint(style, text))
    })
}
