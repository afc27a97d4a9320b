//! The latest copy of each board, and when the next is due.

use alloc::{
    collections::BTreeMap,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};
use core::fmt::Debug;
use std::{sync::Mutex, time::Instant};

use gumption_link::board::{BoardInfo, JobSearch};

use super::{copy::BoardCopy, search::search};
use crate::{
    hook::{Page, lock},
    jobs::JobBoard,
    names::GameNames,
    reload::Reload,
    task::Tasks,
};

/// A copy is followed by this many times as long with none. So a small board is copied in every frame, and one of any
/// size takes a hundredth of the game's time.
const REST: u32 = 100;

#[derive(Default)]
pub(in crate::link) struct Boards(Mutex<BTreeMap<String, Shown>>);

struct Shown {
    copy: Arc<BoardCopy>,
    /// `None` if it was made with no page, and so has only the jobs.
    next_copy: Option<Instant>,
}

/// What the page is doing to the game.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::link) enum Attention {
    None,
    Looking,
    Pausing,
}

impl Boards {
    /// Says whether it has made a copy.
    pub(in crate::link) fn show<T: Tasks + 'static, R: Ord + Clone + Debug + 'static>(
        &self,
        name: &str,
        board: &JobBoard<T, R>,
        attention: Attention,
        names: &GameNames,
    ) -> bool {
        let is_due = |Shown { copy, next_copy }: &Shown| match (attention, next_copy) {
            (Attention::None, _) => next_copy.is_some() || !copy.has_jobs_of(board),
            (Attention::Pausing, _) if copy.frame != board.queue.frame => true,
            _ => next_copy.is_none_or(|next| next <= Instant::now()),
        };
        if !lock(&self.0).get(name).is_none_or(is_due) {
            return false;
        }
        let start = Instant::now();
        let is_looking = attention != Attention::None;
        let copy = Arc::new(if is_looking { BoardCopy::of(board, names) } else { BoardCopy::of_jobs(board) });
        let old = lock(&self.0).insert(name.into(), Shown { copy, next_copy: is_looking.then_some(start) });
        drop(old);
        if let Some(next) = lock(&self.0).get_mut(name).and_then(|shown| shown.next_copy.as_mut()) {
            *next += start.elapsed() * REST;
        }
        true
    }

    /// `None` if the game has shown no board since the page came.
    pub(in crate::link) fn search(&self, wanted: &JobSearch, page: &Page) -> Option<BoardInfo> {
        let boards: Vec<_> = self.copies().into_iter().filter(|(_, _, is_whole)| *is_whole).collect();
        let (name, copy, _) = boards.iter().find(|(name, ..)| *name == wanted.board).or(boards.first())?;
        let boards = boards.iter().map(|(name, ..)| name.clone()).collect();
        Some(BoardInfo { name: name.clone(), boards, ..search(copy, wanted, page) })
    }

    pub(in crate::link) fn check(&self, reload: &Reload) -> Result<(), String> {
        self.copies().iter().try_for_each(|(_, copy, _)| copy.check(reload)).map_err(|why| why.to_string())
    }

    /// Each with its name, and whether it has the requests.
    fn copies(&self) -> Vec<(String, Arc<BoardCopy>, bool)> {
        let mut boards = lock(&self.0);
        boards.retain(|_, shown| shown.copy.is_in_use());
        boards.iter().map(|(name, shown)| (name.clone(), Arc::clone(&shown.copy), shown.next_copy.is_some())).collect()
    }
}
