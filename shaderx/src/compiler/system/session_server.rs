//! A program of its own, which `build.rs` compiles and `session.rs` runs. It loads Slang's library, and
//! then does what `slangc` does for one request after another. It uses only the standard library.
//!
//! A request is a folder and the arguments, each followed by a zero byte, and then one more zero byte.
//! The answer is the compiler's messages, a zero byte, and `+` for success or `-`. An empty answer comes
//! first, to say that the library works.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::{env, mem, process, ptr, thread};

type Handle = *mut c_void;

/// What `slangc` gets on Linux and macOS.
const STACK_BYTES: usize = 8 << 20;

#[cfg(unix)]
mod loader {
    use std::ffi::{CString, OsStr, c_char, c_int};

    use super::Handle;

    unsafe extern "C" {
        fn dlopen(path: *const c_char, flags: c_int) -> Handle;
        #[link_name = "dlsym"]
        pub fn symbol(library: Handle, name: *const c_char) -> Handle;
    }

    pub fn open(path: &OsStr) -> Option<Handle> {
        const RTLD_LAZY: c_int = 1;
        let path = CString::new(path.as_encoded_bytes()).ok()?;
        // SAFETY: the path ends in a zero.
        Some(unsafe { dlopen(path.as_ptr(), RTLD_LAZY) })
    }
}

#[cfg(windows)]
mod loader {
    use std::ffi::{OsStr, c_char};
    use std::os::windows::ffi::OsStrExt;

    use super::Handle;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn LoadLibraryW(path: *const u16) -> Handle;
        #[link_name = "GetProcAddress"]
        pub fn symbol(library: Handle, name: *const c_char) -> Handle;
    }

    pub fn open(path: &OsStr) -> Option<Handle> {
        let path: Vec<u16> = path.encode_wide().chain([0]).collect();
        // SAFETY: the path ends in a zero.
        Some(unsafe { LoadLibraryW(path.as_ptr()) })
    }
}

/// The functions of `slang.h` that `slangc` calls.
struct Slang {
    session: Handle,
    create_request: unsafe extern "C" fn(Handle) -> Handle,
    write_outputs: unsafe extern "C" fn(Handle),
    process_arguments: unsafe extern "C" fn(Handle, *const *const c_char, c_int) -> i32,
    compile: unsafe extern "C" fn(Handle) -> i32,
    messages: unsafe extern "C" fn(Handle) -> *const c_char,
    destroy_request: unsafe extern "C" fn(Handle),
}

/// The library exports this one function under its C++ name.
const SET_COMMAND_LINE_MODE: &CStr = if cfg!(windows) {
    c"?spSetCommandLineCompilerMode@@YAXPEAUICompileRequest@slang@@@Z"
} else {
    c"_Z28spSetCommandLineCompilerModePN5slang15ICompileRequestE"
};

/// # Safety
/// `F` must be the type of that function.
unsafe fn function<F>(library: Handle, name: &CStr) -> Option<F> {
    // SAFETY: the library is open, and the caller vouches for the type.
    unsafe { Some(loader::symbol(library, name.as_ptr())).filter(|found| !found.is_null()).map(|found| mem::transmute_copy(&found)) }
}

impl Slang {
    fn load(path: &OsStr) -> Option<Self> {
        let library = loader::open(path).filter(|library| !library.is_null())?;
        // SAFETY: these are the types that `slang.h` declares.
        unsafe {
            let create_session: unsafe extern "C" fn(*const c_char) -> Handle = function(library, c"spCreateSession")?;
            Some(Self {
                create_request: function(library, c"spCreateCompileRequest")?,
                write_outputs: function(library, SET_COMMAND_LINE_MODE)?,
                process_arguments: function(library, c"spProcessCommandLineArguments")?,
                compile: function(library, c"spCompile")?,
                messages: function(library, c"spGetDiagnosticOutput")?,
                destroy_request: function(library, c"spDestroyCompileRequest")?,
                session: Some(create_session(ptr::null())).filter(|session| !session.is_null())?,
            })
        }
    }

    /// The messages, and whether it succeeded.
    fn run(&self, arguments: &[CString]) -> (Vec<u8>, bool) {
        let arguments: Vec<*const c_char> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        // SAFETY: the arguments outlive the request, and its messages are copied before it is destroyed.
        unsafe {
            let request = (self.create_request)(self.session);
            (self.write_outputs)(request);
            let succeeded = (self.process_arguments)(request, arguments.as_ptr(), arguments.len() as c_int) >= 0
                && (self.compile)(request) >= 0;
            let messages = (self.messages)(request);
            let messages = if messages.is_null() { Vec::new() } else { CStr::from_ptr(messages).to_bytes().to_vec() };
            (self.destroy_request)(request);
            (messages, succeeded)
        }
    }
}

fn answer(messages: &[u8], succeeded: bool) -> Option<()> {
    let mut output = io::stdout().lock();
    output.write_all(&[messages, if succeeded { b"\0+" } else { b"\0-" }].concat()).ok()?;
    output.flush().ok()
}

fn serve(requests: &mpsc::Receiver<Vec<CString>>) -> Option<()> {
    let slang = Slang::load(&env::args_os().nth(1)?)?;
    let home = env::current_dir().ok()?;
    answer(b"", true)?;
    for request in requests {
        let (folder, arguments) = request.split_first()?;
        env::set_current_dir(folder.to_str().ok()?).ok()?;
        let (messages, succeeded) = slang.run(arguments);
        // Windows cannot remove a folder that a process is in.
        env::set_current_dir(&home).ok()?;
        answer(&messages, succeeded)?;
    }
    Some(())
}

fn main() -> io::Result<()> {
    let (sender, requests) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || process::exit(i32::from(serve(&requests).is_none())))?;
    // This thread only listens, so that the process ends with its parent even if the compiler hangs.
    let mut request = Vec::new();
    for word in io::stdin().lock().split(0) {
        match word? {
            word if word.is_empty() => _ = sender.send(mem::take(&mut request)),
            word => request.push(CString::new(word)?),
        }
    }
    process::exit(0)
}
