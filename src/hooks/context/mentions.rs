//! Which entries of a list a prompt names.

use std::collections::HashSet;

use crate::detect::terms::Terms;

/// For each term that `prompt` holds, in its order there, the positions in `terms` of all that spell it.
pub fn mentions(terms: &[&str], prompt: &str) -> Vec<Vec<usize>> {
    let mut seen = HashSet::new();
    let matches = Terms::new(terms.iter().copied()).find(prompt);
    let named: Vec<usize> = matches.iter().map(|found| found.term).filter(|term| seen.insert(*term)).collect();
    let mut groups: Vec<Vec<usize>> = named.iter().map(|term| vec![*term]).collect();
    if named.is_empty() {
        return groups;
    }
    // The matcher reports only the first of terms that it takes for the same. Two are the same if each holds the other.
    let named_terms = Terms::new(named.iter().map(|term| terms[*term]));
    for (position, term) in terms.iter().enumerate() {
        if let [found] = named_terms.find(term).as_slice()
            && position != named[found.term]
            && !Terms::new([*term]).find(terms[named[found.term]]).is_empty()
        {
            groups[found.term].push(position);
        }
    }
    groups
}
