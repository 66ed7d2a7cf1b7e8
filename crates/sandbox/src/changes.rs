//! How one memory differs from another.

/// The interpreter's objects are small, so nearly every page would differ somewhere.
type Block = [u8; 64];

const BLANK: Block = [0; _];

/// The blocks that differ, each with its number.
pub struct Changes(Box<[(u32, Block)]>);

impl Changes {
    /// `before` may leave out the zeros at its end.
    pub fn between(before: &[u8], after: &[u8]) -> Self {
        let before = before.as_chunks().0.iter().chain(std::iter::repeat(&BLANK));
        let after = (0..).zip(after.as_chunks().0.iter().copied());
        let changed = after.zip(before).filter(|((_, new), old)| new != *old);
        Self(changed.map(|(block, _)| block).collect())
    }

    /// Makes `before`, with all its zeros, into `after`.
    pub fn apply(&self, memory: &mut [u8]) {
        let blocks = memory.as_chunks_mut().0;
        for (number, block) in &self.0 {
            blocks[*number as usize] = *block;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_make_the_first_memory_into_the_second_wherever_they_differ() {
        let before = [[7; 128], [0; 128]].concat();
        for (at, byte) in (0..before.len()).flat_map(|at| [(at, 0), (at, 9)]) {
            let mut after = before.clone();
            after[at] = byte;
            let changes = Changes::between(&before[..128], &after);

            let mut memory = before.clone();
            changes.apply(&mut memory);
            assert_eq!(memory, after);
            assert_eq!(changes.0.len(), usize::from(before != after));
        }
    }
}
