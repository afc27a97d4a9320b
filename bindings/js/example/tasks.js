// What a fish's tree can ask and do.

import { RUNNING } from "gumption";

import { anywhere, crumbs, distance, heron, middleOfSchool, swim } from "./pond.js";

/** @type {import("gumption").Tasks<import("./pond.js").Fish>} */
export const tasks = {
  heron_is_near: {
    doc: "Is the pointer over the pond, and within reach?",
    kind: "condition",
    settings: { reach: "float" },
    tick: (fish, { reach }) => heron.at && distance(fish, heron.at) < reach,
  },
  hunger: { doc: "From 0 to 1.", kind: "scorer", tick: (fish) => fish.hunger },
  loneliness: { doc: "How far the school is.", kind: "scorer", tick: (fish) => distance(fish, middleOfSchool()) },
  distance: {
    doc: "How far something is.",
    kind: "scorer",
    settings: { of: "entity" },
    tick: (fish, { of }) => distance(fish, of),
  },
  crumbs: { doc: "All the food in the pond.", kind: "targets", tick: () => crumbs },
  swim_to: {
    doc: "Swims until it is there.",
    settings: { goal: "entity", speed: "float" },
    tick: (fish, { goal, speed }, { dt }) => swim(fish, goal, speed * dt) || RUNNING,
  },
  eat: {
    doc: "Eats a crumb, unless another fish was first.",
    kind: "instant",
    settings: { crumb: "entity" },
    tick(fish, { crumb }) {
      if (!crumbs.delete(crumb)) return "another fish was first";
      fish.hunger = 0;
    },
  },
  join_school: {
    doc: "Swims to the others.",
    settings: { speed: "float" },
    tick: (fish, { speed }, { dt }) => swim(fish, middleOfSchool(), speed * dt) || RUNNING,
  },
  dart_away: {
    doc: "Flees from the heron for half a second.",
    settings: { speed: "float" },
    *tick(fish, { speed }, call) {
      const from = heron.at ?? fish;
      const goal = { x: fish.x + 99 * (fish.x - from.x), y: fish.y + 99 * (fish.y - from.y) };
      for (; call.elapsed < 0.5; yield) swim(fish, goal, speed * call.dt);
    },
  },
  drift: {
    doc: "Swims slowly for two seconds.",
    draws: true,
    *tick(fish, _, call) {
      const goal = anywhere(() => call.random());
      while (call.elapsed < 2 && !swim(fish, goal, 30 * call.dt)) yield;
    },
  },
  leap: {
    doc: "Jumps out of the water. If that is aborted, it falls back at once.",
    *tick(fish, _, call) {
      try {
        for (; call.elapsed < 0.8; yield) fish.height = Math.sin((call.elapsed / 0.8) * Math.PI);
      } finally {
        fish.height = 0;
      }
    },
  },
};
