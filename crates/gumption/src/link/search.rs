//! Finds agents by who they are and what they are doing.

use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use core::{cmp::Reverse, fmt::Write};

use gumption_link::message::{Found, NodeName, Search};
use gumption_nodes::Kind;

use super::{
    expression::{Expression, Mistake},
    nodes::sites_of,
    query::{Field, Query, Term},
    survey::{Survey, subtree_name},
};
use crate::{
    fault::Fault,
    hook::{AnyVersion, Seen, flags::BADGE},
    matching::Matching,
    program::Program,
    tree::Node,
};

/// The most agents that are listed, and that are mapped.
const MOST_FOUND: usize = 5_000;

/// A set of what a search asks for: a bit for each term, and these two.
type Met = u32;
const EXPRESSION: Met = 1 << 30;
const NODE: Met = 1 << 31;

/// What a search comes to for one version of a behavior.
struct Sieve {
    /// By any agent of it.
    always: Met,
    /// By site: by an agent that is in it.
    by_site: Vec<Met>,
    expression: Option<Expression>,
}

struct Matcher<'a> {
    query: &'a Query<'a>,
    survey: &'a Survey,
    /// By the survey's versions.
    sieves: Vec<Sieve>,
    text: String,
}

struct Match {
    id: u64,
    mirror: usize,
    slot: usize,
    /// Greater ones are listed first.
    rank: u64,
    is_in_view: bool,
}

/// `node` is the search's, with the version that it is of.
pub(super) fn find(
    survey: &Survey,
    (search, query): (&Search, &Query<'_>),
    node: Option<(Arc<dyn AnyVersion>, &NodeName)>,
) -> Result<Found, String> {
    let wanted =
        ((1 << query.terms.len()) - 1) | query.expression.map_or(0, |_| EXPRESSION) | node.as_ref().map_or(0, |_| NODE);
    let mut matcher = Matcher { query, survey, sieves: sieves(survey, query, node)?, text: String::new() };
    let mut abilities = BTreeMap::new();
    survey.each_ability(|worker, ability| _ = abilities.insert(worker, matcher.judge(ability)));

    let (mut found, mut matches) = (Found::default(), Vec::new());
    for (index, mirror) in survey.mirrors.iter().enumerate() {
        mirror.each(|agent| {
            if agent.whole().is_some() {
                return;
            }
            found.known += 1;
            found.bounds = agent.position().map(|position| grown(found.bounds, position)).or(found.bounds);
            let (own, ability) = (matcher.judge(agent), abilities.get(&agent.id()).copied().unwrap_or_default());
            let is_named = !agent.name().is_empty() && agent.name() == search.words;
            if (own.0 | ability.0) & wanted == wanted || (is_named && wanted & NODE == 0) {
                let is_in_view = |position| search.area.is_none_or(|area| grown(Some(area), position) == area);
                let (rank, is_in_view) =
                    (if is_named { u64::MAX } else { own.1.max(ability.1) }, agent.position().is_some_and(is_in_view));
                matches.push(Match { id: agent.id(), mirror: index, slot: agent.slot, rank, is_in_view });
            }
        });
    }
    found.matching = matches.len();

    let tell = |found: &&Match| {
        let mirror = &survey.mirrors[found.mirror];
        mirror.set(found.slot, BADGE);
        survey.info(mirror, found.slot, found.id)
    };
    found.listed = least(matches.iter(), search.most_listed, |found| (Reverse(found.rank), found.id))
        .iter()
        .filter_map(tell)
        .collect();
    // The least scrambled ids are an even sample, and the same one from search to search.
    let mut mapped =
        least(matches.iter().filter(|found| found.is_in_view), search.most_mapped, |found| scrambled(found.id));
    mapped.sort_unstable_by_key(|found| found.id);
    found.mapped = mapped.iter().filter_map(tell).collect();
    Ok(found)
}

/// In order.
fn least<'a, K: Ord>(all: impl Iterator<Item = &'a Match>, most: usize, key: impl Fn(&&Match) -> K) -> Vec<&'a Match> {
    let (mut all, most): (Vec<_>, _) = (all.filter(|_| most > 0).collect(), most.min(MOST_FOUND));
    if all.len() > most {
        all.select_nth_unstable_by_key(most, &key);
        all.truncate(most);
    }
    all.sort_unstable_by_key(key);
    all
}

/// An expression is refused only if it fits no behavior.
fn sieves(
    survey: &Survey,
    query: &Query<'_>,
    node: Option<(Arc<dyn AnyVersion>, &NodeName)>,
) -> Result<Vec<Sieve>, String> {
    let node = node.map(|(newest, name)| sites_of(newest.program(), name).map(|sites| (newest, sites))).transpose()?;
    let (mut sieves, mut mistake) = (Vec::new(), None);
    for (version, _) in &survey.versions {
        let program = version.program();
        let mut sieve = Sieve::new(program, query);
        if let Some((newest, sites)) =
            node.as_ref().filter(|(newest, _)| Arc::ptr_eq(newest, &Arc::clone(version).newest()))
        {
            let matching = (!Arc::ptr_eq(newest, version)).then(|| Matching::new(newest.program(), program));
            for site in
                sites.iter().filter_map(|&site| matching.as_ref().map_or(Some(site), |matching| matching.twin(site)))
            {
                sieve.by_site[site as usize..program.site(site).end as usize].iter_mut().for_each(|met| *met |= NODE);
            }
        }
        match query.expression.map(|text| Expression::new(text, program, None)).transpose() {
            Ok(expression) => sieve.expression = expression,
            Err(Mistake::UnknownKey(_)) if mistake.is_some() => {}
            Err(other) => mistake = Some(other),
        }
        sieves.push(sieve);
    }
    match mistake {
        Some(mistake) if sieves.iter().all(|sieve| sieve.expression.is_none()) => Err(mistake.into()),
        _ => Ok(sieves),
    }
}

impl Sieve {
    fn new(program: &Program, query: &Query<'_>) -> Self {
        let entry = program.tree.main();
        let always = met_by(query, [Some(entry.name()), entry.title()].map(|name| (Field::Subtree, name)));
        let mut by_site: Vec<Met> = Vec::with_capacity(program.sites.len());
        for site in &program.sites {
            let outer = by_site.get(site.parent as usize).copied().unwrap_or(0);
            by_site.push(outer | met_by(query, names(program, program.tree.node(site.node))));
        }
        Self { always, by_site, expression: None }
    }
}

fn names<'a>(program: &'a Program, node: Node<'a>) -> [(Field, Option<&'a str>); 4] {
    let own = match node.kind() {
        Kind::Option => (Field::Option, Some(node.name())),
        Kind::State => (Field::State, node.subject()),
        Kind::Run => (Field::Subtree, Some(node.name())),
        Kind::Custom => (Field::Branch, Some(node.name())),
        _ if node.children().len() == 0 => (Field::Action, Some(node.name())),
        _ => (Field::Branch, node.subject()),
    };
    [own, (Field::Branch, node.title()), (Field::Label, node.label()), (Field::Subtree, subtree_name(program, node))]
}

/// `branch:` takes any name but an action's.
fn met_by<const N: usize>(query: &Query<'_>, names: [(Field, Option<&str>); N]) -> Met {
    let mut met = 0;
    for (field, name) in names.into_iter().filter_map(|(field, name)| Some((field, name?.to_lowercase()))) {
        let is_meant = |wanted: Field| wanted == field || (wanted == Field::Branch && field != Field::Action);
        for (bit, term) in query.terms.iter().enumerate() {
            met |= Met::from(
                matches!(term, Term::Text(wanted, text) if wanted.is_none_or(is_meant) && name.contains(text)),
            ) << bit;
        }
    }
    met
}

impl Matcher<'_> {
    /// With how badly it is under the suspicions that are asked for.
    fn judge(&mut self, agent: &Seen<'_>) -> (Met, u64) {
        let Some(sieve) = self.survey.version_of(agent).map(|index| &self.sieves[index]) else { return (0, 0) };
        let mut met = agent.trail().sites().fold(sieve.always, |met, site| met | sieve.by_site[site as usize]);
        let holds = |expression: &Expression| agent.activity().is_some_and(|state| expression.holds(state.own_keys()));
        met |= if sieve.expression.as_ref().is_some_and(holds) { EXPRESSION } else { 0 };
        let (mut severity, mut has_name) = (0, false);
        for (bit, term) in self.query.terms.iter().enumerate().filter(move |(bit, _)| met >> bit & 1 == 0) {
            let is_met = match term {
                Term::Is(suspicion) => {
                    let own = self.survey.signs(agent).and_then(|signs| signs.severity(*suspicion));
                    own.inspect(|&own| severity = severity.max(own)).is_some()
                }
                Term::Text(field, text) => {
                    let is_in_fault = || {
                        let words = |fault: &Fault| format!("{} {}", fault.node(), fault.message());
                        agent.trail().fault().is_some_and(|fault| words(fault).to_lowercase().contains(text))
                    };
                    let looks_in = |own| field.is_none_or(|field| field == own);
                    if looks_in(Field::Name) && !core::mem::replace(&mut has_name, true) {
                        write_name(&mut self.text, agent);
                    }
                    (looks_in(Field::Name) && self.text.contains(text)) || (looks_in(Field::Fault) && is_in_fault())
                }
            };
            met |= Met::from(is_met) << bit;
        }
        (met, severity)
    }
}

/// In lower case. One that has a name is not known by its number, which would only get in the way of `guard 12`.
fn write_name(text: &mut String, agent: &Seen<'_>) {
    text.clear();
    match agent.name() {
        "" if agent.whole().is_none() => _ = write!(text, "#{}", agent.id()),
        name if name.is_ascii() => {
            text.push_str(name);
            text.make_ascii_lowercase();
        }
        name => *text = name.to_lowercase(),
    }
}

fn grown(bounds: Option<[[f32; 2]; 2]>, [x, y]: [f32; 2]) -> [[f32; 2]; 2] {
    let [[left, bottom], [right, top]] = bounds.unwrap_or([[x, y]; 2]);
    [[left.min(x), bottom.min(y)], [right.max(x), top.max(y)]]
}

fn scrambled(mut id: u64) -> u64 {
    gumption_nodes::api::stream::next(&mut id)
}
