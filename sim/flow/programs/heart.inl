// A task takes one strip through a pass
// of several steps. Of its neighbours it
// reads only the nearest rows, its halo.
void beat(Runtime& rt, Strips& strips,
          int passes) {
  for (int t = 0; t < passes; ++t) {
    for (const Strip& s : strips.all) {
      rt.task(s.name(t), s.place,
              {in(s.cells(t)),
               in(s.halo(t)),
               in(s.scar),
               out(s.cells(t + 1))},
              strips.advance(s, t));
    }
  }
  rt.taskwait_on(strips.cells(passes));
}
