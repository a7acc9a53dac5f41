//! Finding the line of a rules file that each problem is on.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::line_at;
use super::{Problem, keys};

/// Gives each problem its line in `text`, where it has one, and puts them in that order.
pub fn locate(text: &str, mut problems: Vec<Problem>) -> Vec<Problem> {
    let Ok(root) = DeTable::parse(text) else { return problems };
    let root = DeValue::Table(root.into_inner());
    for problem in &mut problems {
        problem.line = offset(&root, problem).map(|offset| line_at(text, offset));
    }
    problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
    problems
}

fn offset(root: &DeValue, problem: &Problem) -> Option<usize> {
    let (mut node, mut start) = (root, None);
    for (depth, key) in problem.path.iter().enumerate() {
        let found = match node {
            DeValue::Table(table) => {
                let key = keys::among(
                    key,
                    table.keys().map(|key| &**key.get_ref()).collect::<Vec<_>>().into_iter(),
                );
                key.and_then(|key| table.get_key_value(key)).map(|(key, value)| (key.span().start, value))
            }
            DeValue::Array(items) => {
                keys::place(key).and_then(|index| items.get(index)).map(|item| (item.span().start, item))
            }
            _ => None,
        };
        match found {
            Some((at, value)) => (node, start) = (value.get_ref(), Some(at)),
            // The file doesn't mention this entry.
            None if depth < 2 && problem.path.len() > 2 => return None,
            None => break,
        }
    }
    start.map(|start| problem.name().and_then(|name| mention(node, name)).unwrap_or(start))
}

/// Where a name is written within `node`.
fn mention(node: &DeValue, name: &str) -> Option<usize> {
    let within = |value: &Spanned<DeValue>| {
        let named = value.get_ref().as_str() == Some(name);
        named.then(|| value.span().start).or_else(|| mention(value.get_ref(), name))
    };
    match node {
        DeValue::Array(items) => items.iter().find_map(within),
        DeValue::Table(table) => table
            .get_key_value(name)
            .map(|(key, _)| key.span().start)
            .or_else(|| table.values().find_map(within)),
        _ => None,
    }
}
