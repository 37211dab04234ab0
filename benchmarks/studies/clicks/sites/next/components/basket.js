"use client";
import { useEffect, useState } from "react";

export default function Basket() {
  const [items, setItems] = useState(0);
  useEffect(() => {
    fetch("/api/basket")
      .then((response) => response.json())
      .then((basket) => setItems(basket.items));
  }, []);
  return <span>Basket ({items})</span>;
}
