//! Fits another model's clips to a skeleton that has the same bone names and axes.

use diptych_assets::{Channel, ChannelTarget, Clip, Dial, Model, Property};

/// The source's clips that move any bone of the target. Rotations carry over as they are. Translations are scaled to
/// the target's size and added to its rest pose, so its limbs keep their lengths.
pub(super) fn retarget(source: &Model, target: &Model) -> Vec<Clip> {
    let twin = |name: &str| target.nodes.iter().position(|node| !name.is_empty() && node.name == name);
    let twins: Vec<_> = source.nodes.iter().map(|node| twin(&node.name)).collect();
    let rest = |model: &Model, node: usize| model.nodes[node].rest.translation;
    let pairs = twins.iter().enumerate().filter_map(|(from, to)| Some((from, (*to)?)));
    let (theirs, ours) = pairs.fold((0.0, 0.0), |(theirs, ours), (from, to)| {
        (theirs + rest(source, from).length(), ours + rest(target, to).length())
    });
    let size = if theirs > 0.0 && ours > 0.0 { ours / theirs } else { 1.0 };

    let fit = |channel: &Channel| {
        let (from, property) = match channel.target {
            ChannelTarget::Node(from, property) => (from, property),
            ChannelTarget::Dial(Dial::Weight(from, morph)) => {
                let (to, name) = (twins[from]?, morphs(source, from)?.get(morph)?);
                let morph = morphs(target, to)?.iter().position(|own| own == name)?;
                return Some(Channel { target: ChannelTarget::Dial(Dial::Weight(to, morph)), ..channel.clone() });
            }
            _ => return None,
        };
        let to = twins[from]?;
        let mut fitted = Channel { target: ChannelTarget::Node(to, property), ..channel.clone() };
        if property == Property::Translation {
            let (shift, stride) = (rest(target, to) - rest(source, from) * size, fitted.values_per_key());
            fitted.values.iter_mut().for_each(|value| *value *= size);
            fitted.values.iter_mut().skip(stride / 2).step_by(stride).for_each(|key| *key += shift.extend(0.0));
        }
        Some(fitted)
    };
    let clips = source.clips.iter().map(|clip| Clip {
        name: clip.name.clone(),
        channels: clip.channels.iter().filter_map(fit).collect(),
        _more: (),
    });
    clips.filter(|clip| !clip.channels.is_empty()).collect()
}

fn morphs(model: &Model, node: usize) -> Option<&[String]> {
    Some(&model.meshes[model.nodes[node].mesh?].target_names)
}
