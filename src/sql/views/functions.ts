/** Every export is a deterministic scalar SQL function of the same name, for views and callers alike. */

export {}
