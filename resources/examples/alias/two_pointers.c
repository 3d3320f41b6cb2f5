// Try  q = p;  before the stores.
int two_pointers(void) {
  int x, y;
  int *p = &x, *q = &y;
  *p = 3;
  *q = 4;
  return *p;
}
