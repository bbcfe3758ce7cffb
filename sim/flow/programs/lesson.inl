// Which copies will the runtime make?
void lesson(Runtime& rt, Placement on,
            Array A, Array B, Array C) {
  rt.task("T1", on[0], {in(A), out(B)},
    scale(B, 10, A));   // B = 10 A

  rt.task("T2", on[1], {in(B), out(A)},
    scale(A, 0.01, B)); // A = 0.01 B

  rt.task("T3", on[2], {in(B), out(C)},
    scale(C, 2, B));    // C = 2 B

  rt.taskwait_noflush();

  rt.task("T4", on[3], {in(C), out(B)},
    scale(B, 3, C));    // B = 3 C

  rt.taskwait();
}
