void doubling(int *restrict A, const int *restrict start) {
  for (int j = 0; j < 3; j++) {
    int i = *start;
    int product = *start;
    do {
      product *= 3;
      i++;
    } while (i < 4);
    A[j] = product;
  }
}
