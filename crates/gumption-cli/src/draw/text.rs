//! An outline for the terminal, a line for each node.

use std::io::{self, Write};

use anstyle::Style;
use gumption_picture::{Card, Part};

use crate::show::terminal::{DIM, paint};

pub(super) fn write(cards: &[Card], output: &mut impl Write) -> io::Result<()> {
    let mut last_child = vec![0; cards.len()];
    for (index, card) in cards.iter().enumerate() {
        card.parent.inspect(|&parent| last_child[parent] = index);
    }
    // The lines that pass by on the left, and how much of them the children of each card have.
    let (mut margin, mut lengths) = (String::new(), Vec::new());
    for (index, card) in cards.iter().enumerate() {
        margin.truncate(card.parent.map_or(0, |parent| lengths[parent]));
        if let Some(parent) = card.parent {
            let (branch, below) = match (cards[parent].is_reactive, last_child[parent] == index) {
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

        write!(output, "{}", paint(card.look.terminal, card.look.sign))?;
        for (part, text) in &card.parts {
            let (gap, style) = match part {
                Part::Head => (" ", card.look.terminal.bold()),
                Part::Settings => ("  ", Style::new()),
                Part::Caption => ("  ", DIM.italic()),
                Part::Key => ("\n│  ", Style::new()),
            };
            write!(output, "{gap}{}", paint(style, text))?;
        }
        writeln!(output)?;
    }
    Ok(())
}
