int *lookup(void);
void remember(int *address);

int escape(void) {
  int kept[2];
  kept[0] = 1;
  int shared = 2;
  remember(&shared);
  int *p = lookup();
  *p = 3;
  return kept[0] + shared;
}
