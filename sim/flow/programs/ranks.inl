// Several steps on a deep halo.
void pass(Rank& me, int steps) {
  // MPI_Irecv, MPI_Isend
  me.send_rim();

  // Messages travel meanwhile.
  me.advance_inside(steps);

  // MPI_Waitall
  me.wait_for_halo();

  // The cells that the halo reaches.
  me.advance_rim(steps);
}
