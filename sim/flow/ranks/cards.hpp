#pragma once

struct CUstream_st;

namespace rotor::flow {

// This thread works on that one of the node's GPUs, counted round. It needs a GPU.
void use_card(int number);
// The stream that the GPU's back end uses on this thread.
CUstream_st* own_stream();

}  // namespace rotor::flow
