// Declarations that build on all of the other headers.
