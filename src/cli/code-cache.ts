/**
 * V8's compiled code is safe only in the build of Node that wrote it, and V8's own check compares neither the platform
 * nor Node's version. So the file is named for them, and a tarball that was packed elsewhere starts without it.
 */
export const CODE_CACHE = `program-${process.version}-${process.platform}-${process.arch}.cache`
