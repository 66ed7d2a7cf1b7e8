//! Inside an Iterator, a Message Builder first makes the segments or objects that lead to its target.

/// A path such as `tmp['OBX'][i]`, as the places at which its parts end.
struct Path<'a> {
    text: &'a str,
    ends: Vec<usize>,
    indexes: &'a [&'a str],
}

/// The statements that come before the assignment to `target`.
pub fn preparation(target: &str, indexes: &[&str]) -> String {
    let path = Path::of(target, indexes);
    if indexes.is_empty() || path.ends.len() < 2 {
        return String::new();
    }
    let (root, in_xml, in_json) = (path.up_to(0), path.segments(), path.objects());
    format!("if (typeof {root} == 'xml') {{\n{in_xml}}} else {{\n{in_json}}}\n")
}

impl<'a> Path<'a> {
    fn of(text: &'a str, indexes: &'a [&'a str]) -> Self {
        let (mut ends, mut depth, mut quote) = (Vec::new(), 0, None);
        for (at, sign) in text.char_indices() {
            match (quote, sign) {
                (Some(open), _) => quote = Some(open).filter(|open| *open != sign),
                (None, '\'' | '"') => quote = Some(sign),
                (None, '[' | '.') if depth == 0 && at > 0 => ends.push(at),
                _ => {}
            }
            if quote.is_none() {
                depth += i32::from(sign == '[') - i32::from(sign == ']');
            }
        }
        ends.push(text.len());
        Self {
            text,
            ends,
            indexes,
        }
    }

    fn up_to(&self, part: usize) -> &str {
        &self.text[..self.ends[part]]
    }

    /// A part without its dot or brackets.
    fn name(&self, part: usize) -> &str {
        let start = part.checked_sub(1).map_or(0, |before| self.ends[before]);
        let written = &self.text[start..self.ends[part]];
        written
            .trim_start_matches(['.', '['])
            .trim_end_matches(']')
            .trim()
    }

    fn is_position(&self, part: usize) -> bool {
        let name = self.name(part);
        self.indexes.contains(&name) || name.parse::<f64>().is_ok()
    }

    fn position_of(&self, index: &str) -> Option<usize> {
        (0..self.ends.len()).find(|&part| self.name(part) == index)
    }

    fn quoted_name(&self, part: usize) -> String {
        match self.name(part) {
            name if name.starts_with(['\'', '"']) => name.to_owned(),
            name => format!("'{name}'"),
        }
    }

    fn segments(&self) -> String {
        let mut lines = String::new();
        for index in self.indexes {
            let found = self.position_of(index);
            let Some(at) = found.filter(|&at| at > 1 && !self.is_position(at - 1)) else {
                continue;
            };
            if at > 2 && !self.is_position(at - 2) {
                let (name, parent) = (self.quoted_name(at - 2), self.up_to(at - 3));
                let first = format!("{}[0]", self.up_to(at - 2));
                lines += &unless_there(&first, &format!("createSegment({name}, {parent})"));
            }
            let (name, parent) = (self.quoted_name(at - 1), self.up_to(at - 2));
            let creation = format!("createSegment({name}, {parent}, {index})");
            lines += &unless_there(self.up_to(at), &creation);
        }
        lines
    }

    fn objects(&self) -> String {
        let positions = self.indexes.iter().filter_map(|it| self.position_of(it));
        let last = positions.fold(self.ends.len() - 2, usize::max);
        let line = |part: usize| {
            let is_list = part + 1 < self.ends.len() && self.is_position(part + 1);
            let (place, empty) = (self.up_to(part), if is_list { "[]" } else { "{}" });
            unless_there(place, &format!("{place} = {empty}"))
        };
        (0..=last).map(line).collect()
    }
}

fn unless_there(place: &str, statement: &str) -> String {
    format!("  if (typeof {place} == 'undefined') {statement};\n")
}
