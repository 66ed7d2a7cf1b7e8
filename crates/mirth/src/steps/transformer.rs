//! A transformer's steps. They are one function, so they share their variables and a `return` ends all.

use super::{Code, condition, enabled, expression, heading, indented, loop_head, message_builder};
use crate::settings::Setting;

/// `None` if it has no step that is enabled.
pub fn transformer(transformer: Setting<'_>) -> Option<Code> {
    let steps = enabled(transformer.get_or("elements", "steps"));
    let mut code = Code::default();
    let mut texts = Vec::new();
    for &step in &steps {
        let mut iteration = Iteration::default();
        let text = code.step(step, &mut iteration);
        texts.push([heading(step), iteration.before, text, iteration.after].concat());
    }
    code.text = texts.join("\n\n");
    (!steps.is_empty()).then_some(code)
}

/// The Iterators around a step. A Mapper in them gathers its values into a list.
#[derive(Default)]
struct Iteration<'a> {
    indexes: Vec<&'a str>,
    before: String,
    after: String,
}

impl Code {
    fn step<'a>(&mut self, step: Setting<'a>, iteration: &mut Iteration<'a>) -> String {
        let built = match step.kind() {
            "MapperStep" => mapper(step, iteration),
            "MessageBuilderStep" => Some(assignment(step, &iteration.indexes)),
            "DestinationSetFilterStep" => destination_set_filter(step),
            "IteratorStep" => Some(self.iterator_step(step.get("properties"), iteration)),
            _ => None,
        };
        built.unwrap_or_else(|| self.script_of(step))
    }

    fn iterator_step<'a>(
        &mut self,
        iterator: Setting<'a>,
        iteration: &mut Iteration<'a>,
    ) -> String {
        let (head, index) = loop_head(iterator);
        iteration.indexes.push(index);
        let children = enabled(iterator.get("children")).into_iter();
        let texts = Vec::from_iter(children.map(|it| heading(it) + &self.step(it, iteration)));
        iteration.indexes.pop();
        format!("{head} {{\n{}\n}}", indented(&texts.join("\n\n"), 2))
    }
}

/// The value, after the step's default and replacements.
fn validated(value: &str, step: Setting<'_>) -> String {
    let pair = |pair: Setting<'_>| {
        let (from, to) = (pair.get("left"), pair.get("right"));
        format!("[{}, {}]", expression(from), expression(to))
    };
    let default = expression(step.get("defaultValue"));
    match Vec::from_iter(step.get("replacements").items().into_iter().map(pair)) {
        pairs if pairs.is_empty() => format!("validate({value}, {default})"),
        pairs => format!("validate({value}, {default}, [{}])", pairs.join(", ")),
    }
}

fn mapper(step: Setting<'_>, iteration: &mut Iteration<'_>) -> Option<String> {
    let map = match step.get("scope").text() {
        "CONNECTOR" => "connectorMap",
        "CHANNEL" | "" => "channelMap",
        "GLOBAL_CHANNEL" => "globalChannelMap",
        "GLOBAL" => "globalMap",
        "RESPONSE" => "responseMap",
        _ => return None,
    };
    let (key, value) = (step.get("variable").raw(), validated("mapping", step));
    let mapping = expression(step.get("mapping"));
    let attempt = format!("try {{ var mapping = {mapping}; }} catch (e) {{ mapping = ''; }}");
    if iteration.indexes.is_empty() {
        return Some(format!("{attempt}\n{map}.put('{key}', {value});"));
    }
    let in_name = |sign: &char| sign.is_ascii_alphanumeric() || "_$".contains(*sign);
    let list = format!("_{}", String::from_iter(key.chars().filter(in_name)));
    iteration.before += &format!("var {list} = Lists.list();\n");
    iteration.after += &format!("\n{map}.put('{key}', {list}.toArray());");
    Some(format!("{attempt}\n{list}.add({value});"))
}

fn assignment(step: Setting<'_>, indexes: &[&str]) -> String {
    let target = step.get("messageSegment").text();
    let value = validated(&expression(step.get("mapping")), step);
    let preparation = message_builder::preparation(target, indexes);
    format!("{preparation}{target} = {value};")
}

fn destination_set_filter(step: Setting<'_>) -> Option<String> {
    let test = condition(step, |field| format!("getArrayOrXmlLength({field})"))?;
    let ids = step.get("metaDataIds").texts().join(", ");
    let call = match step.get("behavior").text() {
        "REMOVE" => format!("remove([{ids}])"),
        "REMOVE_ALL_EXCEPT" => format!("removeAllExcept([{ids}])"),
        "REMOVE_ALL" => "removeAll()".to_owned(),
        _ => return None,
    };
    Some(format!("if ({test}) {{\n  destinationSet.{call};\n}}"))
}
