int count[8], key[64];

void histogram(int n) {
  for (int i = 0; i < n; i++)
    count[key[i]]++;
}
