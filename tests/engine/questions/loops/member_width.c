struct Matrix { int columns; double *cells; };
void fill(struct Matrix *m, int rows) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < m->columns; j++)
      m->cells[i * m->columns + j] = 1;
}

// Says: `m->cells[i * m->columns + j]`
// Fix: Copy m->columns and m->cells before the loop
// Polly: Invariant load assumption
