void fork_join(Runtime& rt, Strips& heart, int T) {
  for (int t = 0; t < T; ++t) {
    for (const Strip& s : heart.strips) {
      rt.task(s.name(t), s.place,
        {in(s.cells(t)), in(s.halo(t)),
         in(s.scar), out(s.cells(t + 1))},
        heart.advance(s, t));
    }
    rt.taskwait();
  }
}
