// A task takes one strip through one pass
// of v5. Its halo is its neighbours' rims.
void beat(Runtime& rt, Strips& heart, int T) {
  for (int t = 0; t < T; ++t) {
    for (const Strip& s : heart.strips) {
      rt.task(s.name(t), s.place,
        {in(s.cells(t)), in(s.halo(t)),
         in(s.scar), out(s.cells(t + 1))},
        heart.advance(s, t));
    }
  }
  rt.taskwait_on(heart.cells(T));
}
