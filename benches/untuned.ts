/** Models that are in no gallery and no test. A scale of 10 gives ten times the cells, steps or rows. */

export const pendulum = (scale: number): string => `
parameters.push = 0.3
equations = { angle = "speed", speed = "-sin(angle) - 0.004*speed + push*cos(3*t)" }
initial = { angle = 1, speed = 0 }
[time]
end = ${100 * scale}
save = 1`;

export const neuron = (scale: number): string => `
equations = { v = "0.04*v^2 + 5*v + 150 - u", u = "0.02*(0.2*v - u)" }
initial = { v = -65, u = -13 }
events = [{ when = "v - 30", direction = "up", set = { v = -50, u = "u + 2" } }]
[time]
end = ${2000 * scale}
save = 10`;

/** The domain grows with the cells, so that the method's steps stay the same. */
const grid = (axes: number, side: number, rest: string) => (scale: number): string => {
  const points = Array<number>(axes).fill(axes === 1 ? side * scale : Math.round((side * Math.sqrt(scale)) / 8) * 8);
  const ripple = axes === 1 ? "cos(pi*x/4)" : "cos(pi*x/2)*cos(pi*y/2)";
  return `initial = { a = "1 + 0.3*${ripple}", s = 0.9 }\n[space]\nsize = [${points.map((count) => count / 2).join()}]\npoints = [${points.join()}]\n${rest}`;
};

export const SPACES: Record<string, (scale: number) => string> = {
  "1D, periodic": grid(1, 1600, ""),
  "1D, no flux": grid(1, 1600, 'boundary = "neumann"'),
  "1D, zero walls": grid(1, 1600, 'boundary = "dirichlet"'),
  "1D, mixed walls": grid(1, 1600, "boundary = { left = { value = 1 }, right = { slope = 0.1 } }"),
  "1D, spectral": grid(1, 1600, 'stencil = "spectral"'),
  "2D, periodic": grid(2, 128, ""),
  "2D, no flux": grid(2, 128, 'boundary = "neumann"'),
  "2D, zero walls": grid(2, 128, 'boundary = "dirichlet"'),
  "2D, spectral": grid(2, 64, 'stencil = "spectral"'),
};

/** Gierer and Meinhardt's activator and substrate, with saturation. */
export const field = (space: string): string => `
equations = { a = "0.1 - a + a^2*s/(1 + 0.02*a^2) + 0.1*lap(a)", s = "0.9 - a^2*s/(1 + 0.02*a^2) + 2*lap(s)" }
${space}
[time]
end = 20
save = 20`;

/** Cells that grow on a nutrient, with the uptake to be learned from runs of so many rows. */
export const colony = {
  model: `
equations = { cells = "uptake - 0.3*cells", food = "1 - 0.2*food - uptake" }
initial = { cells = 1, food = 1 }
time.end = 10
learn.networks = [{ inputs = ["cells", "food"], outputs = ["uptake"] }]`,

  table: (runs: number, rows: number): string => {
    const lines = ["run,t,cells,food"];
    const rates = ([cells, food]: number[]): number[] => {
      const uptake = (0.8 * cells * food) / (1 + food);
      return [uptake - 0.3 * cells, 1 - 0.2 * food - uptake];
    };
    const substeps = Math.ceil(5000 / rows);
    const h = 10 / rows / substeps;
    for (let run = 1; run <= runs; run++) {
      let state = [0.2 + 3 * ((0.618 * run) % 1), 0.2 + 4 * ((0.414 * run) % 1)];
      const moved = (slopes: number[], time: number): number[] => state.map((value, k) => value + time * slopes[k]);
      for (let row = 0; row < rows; row++) {
        lines.push([run, ...[(10 * row) / rows, ...state].map((value) => value.toPrecision(7))].join());
        for (let step = 0; step < substeps; step++) state = moved(rates(moved(rates(state), h / 2)), h);
      }
    }
    return `${lines.join("\n")}\n`;
  },
};
