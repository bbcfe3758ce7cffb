void fork_join(Runtime& rt, Tiles& A, int n) {
  for (int k = 0; k < n; ++k) {
    rt.task(name("potrf", k,k), A.owner(k,k),
      {inout(A(k,k))}, A.potrf(k));
    rt.taskwait();
    for (int i = k + 1; i < n; ++i)
      rt.task(name("trsm", i,k), A.owner(i,k),
        {in(A(k,k)), inout(A(i,k))}, A.trsm(i,k));
    rt.taskwait();
    for (int i = k + 1; i < n; ++i) {
      rt.task(name("syrk", i,i), A.owner(i,i),
        {in(A(i,k)), inout(A(i,i))}, A.syrk(i,k));
      for (int j = k + 1; j < i; ++j)
        rt.task(name("gemm", i,j), A.owner(i,j),
          {in(A(i,k)), in(A(j,k)), inout(A(i,j))},
          A.gemm(i,j,k));
    }
    rt.taskwait();
  }
}
