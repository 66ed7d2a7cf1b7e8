//! Compressing content before it is sealed.
//!
//! Most outputs differ little from their message. One that is compressed against it takes a few
//! dozen bytes, and can be read for as long as the message's content is kept.

use pathways_crypto::Unreadable;
use pathways_model::{Content, Message, MessageId, Private, Routed};

/// LZ4 looks back no further than this. Larger content is mostly documents, which gain little.
const MAX_BYTES: usize = 64 << 10;
/// An acknowledgement, say, has too little to gain.
const MIN_BYTES: usize = 200;

#[derive(Clone, Debug)]
pub struct Compressed {
    /// The message that it was compressed against.
    pub(super) against: Option<MessageId>,
    pub(super) bytes: Private<Vec<u8>>,
}

/// A message's outputs, compressed ahead of the transaction that stores them.
#[derive(Clone, Debug, Default)]
pub struct CompressedOutputs(Vec<Option<(Content, Compressed)>>);

impl CompressedOutputs {
    pub fn new(message: &Message, routed: &Routed) -> Self {
        let outputs = routed.deliveries.iter().map(|planned| {
            let content = &planned.output.as_ref().ok()?.payload.content;
            let received = &message.payload.content;
            let base = (received.len() <= MAX_BYTES).then_some((message.id, received));
            Some((content.clone(), compress(content, base)?))
        });
        Self(outputs.collect())
    }

    /// That of the delivery at this position, if it was made from this content.
    pub(crate) fn of(&self, position: usize, content: &Content) -> Option<&Compressed> {
        let (plain, compressed) = self.0.get(position)?.as_ref()?;
        (plain == content).then_some(compressed)
    }
}

/// Gives nothing where that is not worth it.
pub(super) fn compress(
    content: &Content,
    base: Option<(MessageId, &Content)>,
) -> Option<Compressed> {
    if !(MIN_BYTES..=MAX_BYTES).contains(&content.len()) {
        return None;
    }
    let bytes = match base {
        Some((_, base)) => lz4_flex::block::compress_with_dict(&content.0, &base.0),
        None => lz4_flex::block::compress(&content.0),
    };
    (bytes.len() < content.len() - content.len() / 16).then(|| Compressed {
        against: base.map(|(id, _)| id),
        bytes: Private(bytes),
    })
}

pub(super) fn decompress(bytes: &[u8], length: usize, base: &[u8]) -> Result<Content, Unreadable> {
    let plain = lz4_flex::block::decompress_with_dict(bytes, length, base);
    Ok(Content::new(plain.map_err(|_| Unreadable)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_that_is_like_its_base_takes_few_bytes_and_comes_back_whole() {
        let base = Vec::from_iter((0..1000).map(|_| rand::random::<u8>()));
        let content = Content::new([&base[..500], b"changed", &base[520..]].concat());
        assert!(compress(&content, None).is_none());

        let against = Some((MessageId(1), &Content::new(base.clone())));
        let Compressed { bytes, .. } = compress(&content, against).unwrap();
        assert!(bytes.len() < 60);
        assert_eq!(decompress(&bytes, content.len(), &base).unwrap(), content);
    }
}
