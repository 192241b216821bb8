//! The keys by which settings choose files, programs and folders.

use rustc_hash::FxHashMap;
use shaderx::compiler::driver::CollectVec;

/// A path as settings and `include_shader!` spell it: with `/` between its parts, and no `.` parts.
pub fn normalize(path: &str) -> String {
    let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect_vec();
    let start = if path.starts_with('/') { "/" } else { "" };
    start.to_owned() + &parts.join("/")
}

/// Paths, in which `*` stands for any part of a name and `**` for any folders. A pattern with a `*`
/// and no `/` matches a name at any depth. What matches a folder matches all that is in it.
pub struct Patterns {
    /// Looked up, so that a setting for each of many shaders does not cost their square.
    literal: FxHashMap<String, Vec<usize>>,
    wild: Vec<(Vec<String>, usize)>,
}

impl Patterns {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a String>) -> Self {
        let (mut literal, mut wild) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (index, pattern) in patterns.into_iter().enumerate() {
            let pattern = normalize(pattern);
            if pattern.contains('*') {
                let anywhere = (!pattern.contains('/')).then_some("**");
                wild.push((anywhere.into_iter().chain(pattern.split('/')).map(str::to_owned).collect_vec(), index));
            } else {
                literal.entry(pattern).or_default().push(index);
            }
        }
        Self { literal, wild }
    }

    /// The indices of the patterns that match `path`.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        if self.literal.is_empty() && self.wild.is_empty() {
            return Vec::new();
        }
        let ancestors = path.match_indices('/').map(|(end, _)| &path[..end]).chain(["", path]);
        let mut found = ancestors.filter_map(|ancestor| self.literal.get(ancestor)).flatten().copied().collect_vec();
        let parts = path.split('/').collect_vec();
        found.extend(self.wild.iter().filter(|(pattern, _)| starts_with(&parts, pattern)).map(|(_, index)| index));
        found
    }
}

fn starts_with(parts: &[&str], pattern: &[String]) -> bool {
    match (pattern, parts) {
        ([], _) => true,
        ([any, rest @ ..], _) if any == "**" => (0..=parts.len()).any(|skipped| starts_with(&parts[skipped..], rest)),
        ([first, rest @ ..], [name, deeper @ ..]) => name_matches(name, first) && starts_with(deeper, rest),
        (_, []) => false,
    }
}

fn name_matches(name: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return name == pattern };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::Patterns;

    #[test]
    fn patterns_match_paths_and_what_is_below_them() {
        let matches = |pattern: &str, path| !Patterns::new([&pattern.to_owned()]).matching(path).is_empty();
        for pattern in ["shaders", ".\\shaders\\post/", "*.frag", "shaders/*/b*r.*", "shaders/**/blur.frag", "**/post"]
        {
            assert!(matches(pattern, "shaders/post/blur.frag"), "{pattern}");
        }
        for pattern in ["shader", "post", "*.vert", "shaders/*.frag", "shaders/post/blur.frag/x", "blur.f*f*g"] {
            assert!(!matches(pattern, "shaders/post/blur.frag"), "{pattern}");
        }
    }
}
