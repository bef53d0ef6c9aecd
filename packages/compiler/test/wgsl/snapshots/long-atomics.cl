// The lock in local memory must be opened first: that memory starts with any contents.
kernel void count(local ulong *tally) { atom_inc(tally); }
