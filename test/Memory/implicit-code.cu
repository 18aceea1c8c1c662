// Code that runs, or a variable that is meant, without being spelled out there.
// RUN: %verify %s -std=c++20
#include "Inputs/common.h"
#include <compare>
#include <cstdlib>
#include <memory>
#include <typeinfo>

static float *onHost() { return (float *)malloc(256); }
struct Mover {
  float *&target;
  ~Mover() { target = onDevice(); }
};

float *global;
struct {
  float *all[2];
} table;
float *&alias = global, *&entry = table.all[1];
void throughGlobalReference() {
  global = table.all[0] = table.all[1] = onHost();
  alias = entry = onDevice();
  fill<<<1, 1>>>(global);
  fill<<<1, 1>>>(table.all[1]);
  fill<<<1, 1>>>(table.all[0]); // expected-warning {{writes host memory}}
}

struct Pool {
  float *first = nullptr, *second = nullptr;
};
static Pool &pool() {
  static Pool only;
  return only;
}
Pool &early = pool();
int main() {
  cudaMalloc(&early.first, 256);
  fill<<<1, 1>>>(pool().first);
  static Pool &late = pool();
  late.second = onHost();
  fill<<<1, 1>>>(pool().second); // expected-warning {{writes host memory}}
}

void leftByGoto() {
  float *p = onHost(), *q = onHost();
  Mover stays{q};
  {
    Mover goes{p};
    goto done;
  }
done:
  fill<<<1, 1>>>(p);
  fill<<<1, 1>>>(q); // expected-warning {{writes host memory}}
}

#define RETRY(p) { Mover inner{p}; goto past; } past:
void gotoInMacro() {
  float *p = onHost(), *q = onHost();
  Mover stays{q};
  RETRY(p);
  fill<<<1, 1>>>(p);
  fill<<<1, 1>>>(q); // expected-warning {{writes host memory}}
}

void leftByThrow() {
  float *p = onHost();
  try {
    Mover mover{p};
    throw 1;
  } catch (int) {
  }
  fill<<<1, 1>>>(p);
}

void thrownAddress() {
  float *p = onHost();
  try {
    throw &p;
  } catch (float **where) {
    *where = onDevice();
  }
  fill<<<1, 1>>>(p);
}

void keptByReference() {
  float *p = onHost();
  {
    const Mover &mover = Mover{p};
    fill<<<1, 1>>>(p); // expected-warning {{writes host memory}}
  }
  float *q = onHost();
  { const Mover &mover = Mover{q}; }
  fill<<<1, 1>>>(q);
}

struct Base {
  float **target;
  virtual void finish() { *target = onDevice(); }
  ~Base() { finish(); }
};
struct Derived : Base {
  void finish() override {}
};
void virtualInDestructor() {
  float *p = onHost();
  {
    Derived object;
    object.target = &p;
  }
  fill<<<1, 1>>>(p);
}

void sharedGuard() {
  float *p = onHost();
  { std::shared_ptr<void> guard(nullptr, [&](void *) { p = onDevice(); }); }
  fill<<<1, 1>>>(p);
}

void statementExpression() {
  float *p = onHost();
  *({ &p; }) = onDevice();
  fill<<<1, 1>>>(p);
  fill<<<1, 1>>>(({ float *made = onHost(); made; })); // expected-warning {{writes host memory}}
}

static Base &moving(float *&p, Base &object) { return p = onDevice(), object; }
void inTypeid(Base &object) {
  float *p = onHost();
  (void)typeid(moving(p, object));
  fill<<<1, 1>>>(p);
}

struct Version {
  int number;
  auto operator<=>(const Version &) const = default;
};
void threeWay() {
  float *p = onHost();
  if (Version{1} < Version{2})
    p = onDevice();
  fill<<<1, 1>>>(p);
}
