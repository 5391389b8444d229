// The swarm of the `avoid` world in Enki, with a controller like examples/avoid.fsm.
// Usage: enki_swarm CYCLES. Prints robot-cycles per CPU second, and the share of cycles driven.
// Enki's units are centimetres, seconds and radians.
#include <enki/PhysicalEngine.h>
#include <enki/interactions/IRSensor.h>
#include <enki/robots/DifferentialWheeled.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr int kRobots = 26, kColumns = 7, kRows = 4, kWarmUpCycles = 100;
constexpr double kWidth = 144, kHeight = 98, kRadius = 1.3, kRange = 10, kCycle = 0.1;
constexpr double kDegree = M_PI / 180;
// Wheel speeds that give 4 mm, or 10 degrees, in a cycle.
constexpr double kDriving = 0.4 / kCycle, kTurning = 10 * kDegree * kRadius / kCycle;

class Jasmine : public Enki::DifferentialWheeled {
 public:
  long cycles_driven = 0;

  Jasmine() : DifferentialWheeled(2 * kRadius, /*maxSpeed=*/10, /*noiseAmount=*/0) {
    setCylindric(kRadius, /*height=*/2, /*mass=*/20);
    // Enki runs faster with this ring than with the arena's, which is turned by 30 degrees.
    const auto bearings = {0, 0, 60, 120, 180, 240, 300};
    sensors_.reserve(bearings.size());  // Enki keeps their addresses.
    for (int degrees : bearings) {
      const double bearing = degrees * kDegree;
      const Enki::Vector on_rim = Enki::Vector(std::cos(bearing), std::sin(bearing)) * kRadius;
      addLocalInteraction(&sensors_.emplace_back(this, on_rim, /*height=*/1, bearing, kRange,
                                                 /*m=*/255, /*x0=*/0, /*c=*/9));
    }
  }

  void controlStep(double seconds) override {
    const bool blocked = sensors_[0].getDist() < 3.0 ||
                         std::min(sensors_[2].getDist(), sensors_[6].getDist()) < 1.4;
    leftSpeed = blocked ? -kTurning : kDriving;
    rightSpeed = blocked ? kTurning : kDriving;
    cycles_driven += !blocked;
    DifferentialWheeled::controlStep(seconds);
  }

 private:
  std::vector<Enki::IRSensor> sensors_;
};

// Each robot starts somewhere in a cell of its own. The world owns them.
std::vector<Jasmine*> populate(Enki::World& world) {
  std::mt19937 generator(0);
  std::uniform_real_distribution<> within_cell(0.1, 0.9), heading(-M_PI, M_PI);
  std::vector<Jasmine*> swarm;
  for (int cell = 0; cell < kRobots; ++cell) {
    Jasmine* robot = swarm.emplace_back(new Jasmine);
    robot->pos.x = (cell % kColumns + within_cell(generator)) * kWidth / kColumns;
    robot->pos.y = (cell / kColumns + within_cell(generator)) * kHeight / kRows;
    robot->angle = heading(generator);
    world.addObject(robot);
  }
  return swarm;
}

double cpu_seconds_of(Enki::World& world, long cycles) {
  const std::clock_t start = std::clock();
  while (cycles--) world.step(kCycle, /*physicsOversampling=*/1);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "Usage: enki_swarm CYCLES\n";
    return 2;
  }
  const long cycles = std::stol(arguments[1]);
  Enki::World world(kWidth, kHeight);
  const std::vector<Jasmine*> swarm = populate(world);
  cpu_seconds_of(world, kWarmUpCycles);
  const double seconds = cpu_seconds_of(world, cycles);
  double driven = 0;
  for (const Jasmine* robot : swarm) driven += robot->cycles_driven;
  std::cout << kRobots * cycles / seconds << ' ' << driven / kRobots / (kWarmUpCycles + cycles)
            << '\n';
}
