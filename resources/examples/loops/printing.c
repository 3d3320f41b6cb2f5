#include <stdio.h>

void prefix(int n, int a[n]) {
  for (int i = 1; i < n; i++) {
    a[i] += a[i-1];
    printf("%d\n", a[i]);
  }
}
