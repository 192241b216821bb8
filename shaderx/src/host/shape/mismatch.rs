//! Error messages that can be put together at compile time.

const CAPACITY: usize = 512;

/// What is wrong with a struct.
///
/// While a check runs, the text is the path to the value that it is looking at.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    /// The index of the field at fault, or `None` if it is the struct as a whole.
    pub field: Option<usize>,
    text: [u8; CAPACITY],
    len: usize,
}

impl Mismatch {
    /// The message.
    pub const fn message(&self) -> &str {
        match str::from_utf8(self.text.split_at(self.len).0) {
            Ok(message) => message,
            Err(_) => unreachable!(),
        }
    }

    /// Starts a path at the struct with this name.
    pub(super) const fn at(name: &str) -> Self {
        Self { field: None, text: [0; CAPACITY], len: 0 }.text("`").text(name)
    }

    /// Extends the path. Only the outermost field has a place in the source to point at.
    pub(super) const fn in_field(mut self, index: usize, name: &str) -> Self {
        if self.field.is_none() {
            self.field = Some(index);
        }
        self.text(".").text(name)
    }

    /// Appends text, unless there is no room for all of it.
    pub(super) const fn text(mut self, text: &str) -> Self {
        if text.len() <= CAPACITY - self.len {
            let free = self.text.split_at_mut(self.len).1;
            free.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }

    pub(super) const fn number(self, number: usize) -> Self {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let leading = if number < 10 { self } else { self.number(number / 10) };
        leading.text(DIGITS[number % 10])
    }

    /// Ends the path with both offsets, and what would make them equal.
    pub(super) const fn misplaced(self, actual: usize, judge: &str, expected: usize) -> Self {
        self.text("` is at offset ")
            .number(actual)
            .text(", but ")
            .text(judge)
            .text(" puts it at offset ")
            .number(expected)
            .remedy(actual, expected, " before it")
    }

    /// Ends the path with both sizes, and what would make them equal.
    pub(super) const fn missized(self, actual: usize, judge: &str, expected: usize) -> Self {
        self.text("` has size ")
            .number(actual)
            .text(", but ")
            .text(judge)
            .text(" gives it size ")
            .number(expected)
            .remedy(actual, expected, " at its end")
    }

    const fn remedy(self, actual: usize, expected: usize, place: &str) -> Self {
        if actual < expected {
            self.text(": add ").number(expected - actual).text(" bytes of padding").text(place)
        } else {
            self.text(": there are ").number(actual - expected).text(" bytes too many").text(place)
        }
    }
}

/// `?` for a `Result<_, Mismatch>` in a `const fn`.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(mismatch) => return Err(mismatch),
        }
    };
}

pub(super) use attempt;
