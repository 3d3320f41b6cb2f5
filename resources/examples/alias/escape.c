int *lookup(void);
void remember(int *address);

int escape(void) {
  int kept[1] = {1};
  int shared = 2;
  remember(&shared);
  int *p = lookup();
  *p = 3;
  return kept[0] + shared;
}
