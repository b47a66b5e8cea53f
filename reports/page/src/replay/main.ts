// The entry point of the replay viewer. Its exports stand in `window.fairshot_replay`.
export {};
