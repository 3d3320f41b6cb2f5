struct point {
  int x, y;
};

int move(struct point *p, struct point *q) {
  p->x = 1;
  q->y = 2;
  return p->x;
}
