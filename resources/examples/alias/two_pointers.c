// Add the line  q = p;  before the two stores, and the answer changes.
int two_pointers(void) {
  int x, y;
  int *p = &x, *q = &y;
  *p = 3;
  *q = 4;
  return *p;
}
