// A client may use the names that the library has inside.
int context_init, arena_copy;
