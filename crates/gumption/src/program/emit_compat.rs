//! The sequences and selectors of imported trees, which unlike others have words of their own.

use super::{
    Code, NONE,
    emit::{Edge, Emitter, SAME_RESULT},
};
use crate::check::Style;

impl Emitter<'_, '_> {
    /// A chain that counts its skipped children, and may keep its place between runs.
    pub(super) fn counting_chain(&mut self, goes_on: bool, style: Style, keeps_place: bool) {
        let skipped = if keeps_place { self.lasting_words(2) } else { self.run_words(1) };
        let (place, children) = (skipped + 1, self.children.len() as u32);
        let (menu, starts) = if keeps_place {
            self.menu(core::iter::repeat(1.0))
        } else {
            (NONE, self.compiler.labels(self.children.len()))
        };

        let retry = self.start_retry(style);
        self.op(Code::Put { slot: skipped, value: 0 });
        if keeps_place {
            self.op(Code::Resume { slot: place, menu });
        }
        for ((index, &site), start) in (0..children).zip(self.children).zip(starts) {
            let (passed_over, following) = (self.compiler.label(), self.compiler.label());
            let mut edges = SAME_RESULT;
            edges[usize::from(goes_on)] = Edge::To(following);
            let child = self.skipping(site, edges, Edge::To(passed_over));
            if index == 0 {
                self.place(start);
                self.push(child);
            } else {
                self.watched(child, start, retry);
            }
            if self.may_skip(site) {
                self.place(passed_over);
                self.op(Code::Bump { slot: skipped });
            }
            self.place(following);
            if keeps_place {
                self.op(Code::Put { slot: place, value: (index + 1) % children });
            }
        }
        self.op_that_skips(Code::RunOut { skipped, children, result: goes_on });
        self.end_retry(retry);
    }
}
